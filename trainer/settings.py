"""One description of a training run: a preset, changed by a TOML file and by options."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import tomli_w

from argent import problems
from argent.errors import InputError
from argent.nn import PRESETS, Architecture
from argent.problems.description import Problem


@dataclass(frozen=True)
class Training:
    """The defaults are the paper's recipe (section 2.3)."""

    #: The run ends after `minutes` if that is above zero, and otherwise after `steps`.
    steps: int = 100_000
    minutes: float = 0.0
    cases: int = 32
    queries: int = 3000
    optimiser: Literal["adam", "muon"] = "adam"
    rate: float = 1e-3
    weight_decay: float = 0.0
    #: "exponential" is × 0.99 every 200 steps. "linear" warms up, then falls to zero.
    schedule: Literal["exponential", "linear"] = "exponential"
    #: "robust" adds the mean absolute error to "relative", for fields with singular peaks.
    loss: Literal["mse", "relative", "robust"] = "mse"
    #: Of each case's relative error. Below 1, a few cases with large errors steer the rest less.
    power: float = 1.0
    #: 0 weighs points by the area they stand for. Towards 1, the peaks where they crowd gain.
    focus: float = 0.0
    #: The share of the cloud that a step sees. Less makes shapes harder to learn by heart.
    tokens: float = 1.0
    standardise: bool = False
    mixed_precision: bool = False
    #: torch.compile, which needs a C++ compiler on a CPU.
    compile: bool = False
    #: Compile, and on CUDA replay each step's kernels as a graph.
    cuda_graphs: bool = False
    #: Where the training cases are. "auto" takes a CUDA device if they fill under half of it.
    data: Literal["auto", "device", "disk"] = "auto"
    seed: int = 0
    save_seconds: float = 60.0
    validate_steps: int = 1000
    #: In fine-tuning, the weight of the old cases against the new. 0 lets the model forget them.
    rehearse: float = 1.0
    #: The share by which fine-tuning may raise any field's error on the old validation cases.
    may_forget: float = 0.1
    #: Whether the model's file holds example shapes and a sample of its cases to rehearse.
    keep_shapes: bool = True
    rehearsal_megabytes: float = 3.0
    #: Whether the finished model is given its error estimates and intervals.
    calibrate: bool = True


TRAINING = {
    "paper": Training(),
    "fast": Training(
        steps=20_000,
        queries=256,
        optimiser="muon",
        rate=4e-3,
        weight_decay=0.1,
        schedule="linear",
        loss="relative",
        power=0.5,
        focus=0.2,
        standardise=True,
        mixed_precision=True,
    ),
}
#: How the baselines differ from a preset. The paper sizes them to an ArGEnT's parameter count.
_BASELINES = {
    "paper deeponet": {"width": 256, "embed_layers": 6, "branch_layers": 6},
    "paper point-deeponet": {"width": 200},
    "fast deeponet": {"width": 128, "embed_layers": 5},
}
#: A CPU gets further in so short a run with a lighter network and many small steps.
_BRIEF_MINUTES = 3
#: How a run from a model's weights differs from a fresh one.
_FINE_TUNING = {
    "paper": {"steps": 2000, "rate": 1e-4},
    "fast": {"steps": 1000, "cases": 16, "rate": 5e-4, "weight_decay": 0.0},
}
_MAY_BE_ZERO = {
    "minutes",
    "weight_decay",
    "focus",
    "seed",
    "save_seconds",
    "rehearse",
    "may_forget",
    "rehearsal_megabytes",
}


@dataclass(frozen=True)
class Settings:
    preset: str
    architecture: Architecture
    training: Training
    #: The model to fine-tune, and the data set that it was trained on, if that is at hand.
    init: str = ""
    old: str = ""

    @classmethod
    def of(cls, preset: str, *changes: Mapping[str, Any]) -> "Settings":
        """A preset with changes, each of which may have `architecture` and `training` tables."""
        if preset not in PRESETS:
            raise InputError(f"there is no preset {preset!r}. There is: {', '.join(PRESETS)}.")
        architecture, training = PRESETS[preset], TRAINING[preset]
        for change in changes:
            for name, table in change.items():
                if name not in ("architecture", "training") or not isinstance(table, Mapping):
                    raise InputError(
                        f"the setting {name!r} belongs under [architecture] or [training]."
                    )
            architecture = _changed(architecture, change.get("architecture", {}))
            training = _changed(training, change.get("training", {}))
        if architecture.head_width % 2 or architecture.head_width < 6:
            raise InputError(
                "head_width must be even and at least 6, for RoPE turns pairs of channels."
            )
        return cls(preset, architecture, training)

    def tables(self) -> dict[str, Any]:
        return {"architecture": asdict(self.architecture), "training": asdict(self.training)}

    @classmethod
    def for_problem(
        cls,
        problem: Problem | str,
        preset: str,
        *changes: Mapping[str, Any],
        init: str = "",
        on_cpu: bool = False,
    ) -> "Settings":
        """The preset as the problem sizes it, for that kind of model and that length of run."""
        own, asked = problems.definition(problem).PRESET_CHANGES, cls.of(preset, *changes)
        kind = f"{preset} {asked.architecture.trunk}"
        brief = on_cpu and not init and 0 < asked.training.minutes <= _BRIEF_MINUTES
        sized = (
            own.get(preset, {}),
            own.get(f"{preset} brief", {}) if brief else {},
            {"architecture": _BASELINES.get(kind, {})},
            own.get(kind, {}),
        )
        tuning = {"training": _FINE_TUNING.get(preset, {}) if init else {}}
        return replace(cls.of(preset, *sized, tuning, *changes), init=init)

    def toml(self) -> str:
        """Every setting, as `--config` takes it."""
        chosen = {"preset": self.preset, "init": self.init, "old": self.old}
        return tomli_w.dumps({k: v for k, v in chosen.items() if v} | self.tables())

    def changes(self, problem: Problem) -> list[str]:
        """How the settings differ from the preset in what only a TOML file can set."""
        model = {"architecture": {"trunk": self.architecture.trunk}}
        preset = Settings.for_problem(problem, self.preset, model, init=self.init).tables()
        return [
            f"{part}.{name} = {json.dumps(value)}"
            for part, table in self.tables().items()
            for name, value in table.items()
            if value != preset[part][name] and name not in ("steps", "minutes")
            if part == "training" or not self.init
        ]


_Part = TypeVar("_Part", Architecture, Training)


def _changed(part: _Part, table: Mapping[str, Any]) -> _Part:
    kinds = get_type_hints(type(part))
    for name in table.keys() - kinds.keys():
        raise InputError(f"there is no setting {name!r}. There is: {', '.join(kinds)}.")
    return replace(part, **{name: _checked(name, v, kinds[name]) for name, v in table.items()})


def _checked(name: str, value: Any, kind: Any) -> Any:
    if get_origin(kind) is Literal:
        if str(value).lower() not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}.")
        return value.lower()
    if get_origin(kind) is tuple:
        values = value if isinstance(value, list | tuple) and value else [value]
        return tuple(_checked(name, item, float) for item in values)
    if type(value) is not kind and (kind, type(value)) != (float, int):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise InputError(f"{name} must be {wanted}, not {value!r}.")
    if kind is not bool and not (0 < value < float("inf") or (value == 0 and name in _MAY_BE_ZERO)):
        raise InputError(f"{name} must be above zero, not {value!r}.")
    return kind(value)
