"""A problem as plain data, which data sets and checkpoints carry with them."""

import cmath
import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from argent.arrays import Floats, Inputs
from argent.errors import InputError

#: In place of a preset load's name: the worst of them all.
ENVELOPE = "envelope"
#: The name of a load or material that is no preset.
CUSTOM = "custom"
#: So many hot spots are listed, each about this share of a part's size from the others, or more.
SPOTS, APART = 15, 0.05


@dataclass(frozen=True)
class Input:
    """An operating condition: one number, or a profile of `size` values.

    Data is generated within `usual`. A value outside `allowed` has no meaning and is refused.
    """

    name: str
    label: str
    unit: str
    default: float
    usual: tuple[float, float]
    allowed: tuple[float, float]
    size: int = 1
    #: Data varies a "learned" input. It keeps the default of an "untrained" one, and of an "exact"
    #: one, which the fields follow by arithmetic alone, so that no value of it lowers trust.
    effect: Literal["learned", "untrained", "exact"] = "learned"
    #: The names of the values 0, 1 and so on, if it is a choice.
    options: tuple[str, ...] = ()
    #: Whether it counts something.
    whole: bool = False

    @property
    def title(self) -> str:
        return f"{self.label} [{self.unit}]" if self.unit else self.label

    def checked(self, given: object) -> float | Floats:
        wanted = f"one of {', '.join(self.options)}" if self.options else "a number"
        if isinstance(given, str) and self.options:
            names = [option.casefold() for option in self.options]
            given = names.index(word) if (word := given.strip().casefold()) in names else given
        if self.size > 1:
            from argent.profiles import profile_from  # which builds on this module

            wanted = f"{self.size} numbers, six wave parameters or a file"
            given = profile_from(self, given)
        try:
            value = np.broadcast_to(np.asarray(given, dtype=float), self.size)
        except (TypeError, ValueError):
            raise InputError(f"{self.name} must be {wanted}, not {reprlib.repr(given)}.") from None
        if not np.isfinite(value).all():
            raise InputError(f"{self.name} must be {wanted}, not NaN or infinity.")
        low, high = self.allowed
        if value.min() < low or value.max() > high:
            raise InputError(f"{self.name} must be between {low:g} and {high:g}.")
        return float(value[0]) if self.size == 1 else value.copy()


@dataclass(frozen=True, kw_only=True)
class Alias(Input):
    """Another way to give inputs, which is shown beside them.

    A "product" of their `powers` is set through the first of them, and decides trust in their
    place. A "cosine" and a "sine" are the components of a size and an angle in degrees.
    """

    kind: Literal["product", "cosine", "sine"]
    of: tuple[str, ...]
    powers: tuple[int, ...] = ()

    def value(self, inputs: Mapping[str, Any]) -> Any:
        parts = [inputs[name] for name in self.of]
        if self.kind == "product":
            return math.prod(map(pow, parts, self.powers))
        return parts[0] * (np.cos if self.kind == "cosine" else np.sin)(np.radians(parts[1]))

    def applied(self, value: float, inputs: Inputs) -> Inputs:
        """The inputs, changed so that it has this value."""
        if self.kind == "product":
            return inputs | {self.of[0]: value / self.value(inputs | {self.of[0]: 1.0})}
        vector = cmath.rect(float(inputs[self.of[0]]), math.radians(inputs[self.of[1]]))
        vector = (
            complex(value, vector.imag) if self.kind == "cosine" else complex(vector.real, value)
        )
        return inputs | {self.of[0]: abs(vector), self.of[1]: math.degrees(cmath.phase(vector))}


@dataclass(frozen=True)
class Variable:
    """A field or a quantity, as it is shown."""

    name: str
    label: str
    unit: str
    signed: bool = True
    #: The percentage of largest values that a picture's colours leave out, for a field with peaks.
    clip: float = 0.0
    #: True of a factor of safety, which fails below 1.
    lower_is_worse: bool = False
    #: The value far from the shape, of a field whose pattern is small beside it.
    level: float | None = None
    #: True of a field whose colours span its own least to greatest value, wherever zero is.
    ranged: bool = False
    #: Taken off before a relative L2 error, which a large constant part would flatter.
    mean: float = 0.0

    @property
    def title(self) -> str:
        return f"{self.label} [{self.unit}]" if self.unit else self.label


class HotSpot(NamedTuple):
    """A place on a solid's surface where the stress, averaged round it, peaks."""

    point: Floats
    normal: Floats
    stress: float


@dataclass(frozen=True)
class Presets:
    """Named values for a group of inputs, such as a material. The first is the default."""

    name: str
    options: Mapping[str, Mapping[str, float]]
    #: Triples of inputs that are given along the problem's own axes, and turn with a shape's pose.
    vectors: Sequence[Sequence[str]] = ()

    @property
    def inputs(self) -> set[str]:
        return {name for group in (*self.options.values(), *self.vectors) for name in group}

    def values(self, option: object, axes: Floats | None) -> dict[str, float]:
        known = {name.casefold(): values for name, values in self.options.items()}
        if str(option).strip().casefold() not in known:
            listed = [*self.options, *[ENVELOPE] * bool(self.vectors)]
            raise InputError(f"{self.name} must be one of {', '.join(listed)}, not {option!r}.")
        values = dict.fromkeys(self.inputs, 0.0) | dict(known[str(option).strip().casefold()])
        for names in self.vectors if axes is not None else ():
            turned = np.dot(np.asarray(axes), [values[name] for name in names])
            values |= dict(zip(names, (turned.round(6) + 0.0).tolist(), strict=True))
        return values

    def option_of(self, inputs: Inputs, axes: Floats | None) -> str | None:
        """The option that the inputs are, if they are one."""
        for option in self.options:
            values = self.values(option, axes)
            if all(inputs[name] == values[name] for name in self.inputs):
                return option
        return None


@dataclass(frozen=True)
class Origin:
    """What stands in for the code of a problem that was imported."""

    #: The box round the training shapes.
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    #: Each field's standard deviation over the training cases.
    spreads: tuple[float, ...] = ()
    #: Whether the fields lie on a solid's surface alone.
    surface: bool = False
    #: The built-in problems that read and place its shapes, and that solve it, if any do. With a
    #: reader, its code is in the package of that name, in the plural, in `argent.imported`.
    reader: str = ""
    solver: str = ""

    @property
    def size(self) -> float:
        return float(np.subtract(self.high, self.low).max())


@dataclass(frozen=True)
class Problem:
    """`targets` are what is solved for and learned. `fields` are what users get."""

    name: str
    title: str
    dimension: int
    length_unit: str
    inputs: tuple[Input, ...]
    targets: tuple[str, ...]
    fields: tuple[Variable, ...]
    quantities: tuple[Variable, ...]
    #: The fields that form the flow's velocity, if there is a flow.
    velocity: tuple[str, ...] = ()
    presets: tuple[Presets, ...] = ()
    #: Further fields, which the app shows and exports.
    derived: tuple[Variable, ...] = ()
    #: What a model's errors are given for, if not for its targets.
    scores: tuple[str, ...] = ()
    aliases: tuple[Alias, ...] = ()
    #: Whether a plane problem's errors are taken at the solver's nodes, as a solid's are.
    at_nodes: bool = False
    #: Whether its shapes are airfoil sections, which have surface plots of their own.
    sections: bool = False
    #: Quantities that each obstacle has a value of.
    per_obstacle: tuple[Variable, ...] = ()
    origin: Origin | None = None

    @property
    def moves(self) -> bool:
        """Whether its fields hold a solid's displacement."""
        return {"ux", "uy", "uz"} <= {field.name for field in self.fields}

    @property
    def solvable(self) -> bool:
        return not self.origin or bool(self.origin.solver)

    @property
    def errors_at_vertices(self) -> bool:
        return self.at_nodes or self.dimension == 3

    @property
    def conditions(self) -> tuple[Input, ...]:
        """What a model must have seen the like of: its inputs, or a product that joins some."""
        products = [alias for alias in self.aliases if alias.kind == "product"]
        apart = self.exact_inputs.union(*(alias.of for alias in products))
        return (*products, *(item for item in self.inputs if item.name not in apart))

    def with_aliases(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        return dict(inputs) | {alias.name: alias.value(inputs) for alias in self.aliases}

    def changed(self, inputs: Inputs, name: str, value: float | Floats) -> Inputs:
        """The inputs with one of them, or one alias, set anew."""
        for alias in (alias for alias in self.aliases if alias.name == name):
            return self.checked_inputs(alias.applied(float(alias.checked(value)), inputs))
        return self.checked_inputs(inputs | {name: value})

    @property
    def scored(self) -> tuple[str, ...]:
        return self.scores or self.targets

    @property
    def exact_inputs(self) -> frozenset[str]:
        return frozenset(item.name for item in self.inputs if item.effect == "exact")

    @property
    def loads(self) -> Presets | None:
        """The presets that have an envelope."""
        return next((group for group in self.presets if group.vectors), None)

    def unused_inputs(self, envelope: bool) -> set[str]:
        """Under the envelope, the preset loads stand in for a design's own."""
        return self.loads.inputs if self.loads and envelope else set()

    @property
    def axes(self) -> tuple[str, ...]:
        return ("x", "y", "z")[: self.dimension]

    def checked_inputs(
        self, given: Mapping[str, object] | None = None, axes: Floats | None = None
    ) -> Inputs:
        """Every input, from `given` (in any letter case), a preset named there, or its default.

        `axes` has the problem's own axes as columns, for a shape that lies in another pose.
        """
        names = [entry.name for part in (self.inputs, self.aliases, self.presets) for entry in part]
        known, asked = {name.casefold(): name for name in names}, {}
        for name, value in (given or {}).items():
            if name.casefold() not in known:
                listed = f"It has: {', '.join(names)}" if names else f"It is fixed: {self.title}"
                raise InputError(f"{self.name} has no input named {name!r}. {listed}.")
            asked[known[name.casefold()]] = value
        values: dict[str, object] = {item.name: item.default for item in self.inputs}
        for group in self.presets:
            # One force is not meant to come on top of the default load.
            if group.name in asked or not group.inputs & asked.keys():
                values |= group.values(asked.get(group.name, next(iter(group.options))), axes)
        inputs = {item.name: item.checked((values | asked)[item.name]) for item in self.inputs}
        if aliases := [alias for alias in self.aliases if alias.name in asked]:
            for alias in aliases:
                inputs = alias.applied(float(alias.checked(asked[alias.name])), inputs)
            reached = self.with_aliases(inputs)
            for item in (item for item in (*self.inputs, *aliases) if item.name in asked):
                if not np.isclose(reached[item.name], item.checked(asked[item.name]), 1e-6, 1e-12):
                    others = " and ".join(alias.name for alias in aliases if alias is not item)
                    raise InputError(f"{item.name} disagrees with {others}. Leave one out.")
        return {item.name: item.checked(inputs[item.name]) for item in self.inputs}

    def cases(self, inputs: Inputs, axes: Floats | None, envelope: bool) -> dict[str, Inputs]:
        """The inputs under each load that is meant, by the load's name."""
        if not (loads := self.loads):
            return {"": inputs}
        if not envelope:
            return {loads.option_of(inputs, axes) or CUSTOM: inputs}
        return {name: inputs | loads.values(name, axes) for name in loads.options}

    def preset_names(self, inputs: Inputs, axes: Floats | None, envelope: bool) -> dict[str, str]:
        return {
            group.name: ENVELOPE
            if envelope and group.vectors
            else group.option_of(inputs, axes) or CUSTOM
            for group in self.presets
        }

    def without_envelope(
        self, given: Mapping[str, object] | None
    ) -> tuple[dict[str, object], bool]:
        """What was given, less a request for the envelope, and whether there was one."""
        rest = dict(given or {})
        for name, value in list(rest.items()):
            asked = name.casefold(), str(value).strip().casefold()
            if self.loads and asked == (self.loads.name, ENVELOPE):
                del rest[name]
                if {n.casefold() for n in rest} & {n.casefold() for n in self.loads.inputs}:
                    raise InputError("the envelope is of the preset loads, and takes no others.")
                return rest, True
        return rest, False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Problem":
        parts: dict[str, type] = {"inputs": Input, "aliases": Alias, "presets": Presets}
        parts |= dict.fromkeys(("fields", "derived", "quantities", "per_obstacle"), Variable)
        nested: dict[str, Any] = {
            key: tuple(kind(**tupled(e)) for e in stored.get(key, ()))
            for key, kind in parts.items()
        }
        nested["origin"] = Origin(**tupled(stored["origin"])) if stored.get("origin") else None
        return cls(**tupled(stored) | nested)


def tupled(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A dataclass's fields as they were before JSON made lists of their tuples."""
    return {name: _tupled(value) for name, value in entry.items()}


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, list) else value
