"""The project's own bracket: a plate, two lugs and four ribs on GE's bolt pattern and pin."""

from typing import Any

import numpy as np
from manifold3d import CrossSection, Manifold

from argent.geometry.solid import from_manifold
from argent.geometry.surface import Surface
from argent.problems.bracket.pattern import BOLTS, PIN, PIN_AXIS
from argent.problems.description import Input

PARAMETERS = (
    Input("plate", "Plate thickness", "mm", 7.0, (3.0, 14.0), (2.0, 20.0)),
    Input("lug", "Lug thickness", "mm", 7.6, (6.0, 12.0), (4.0, 14.0)),
    Input("rib", "Rib thickness", "mm", 6.0, (3.0, 12.0), (2.0, 14.0)),
    Input("rib_height", "Rib height", "mm", 32.0, (15.0, 34.0), (0.0, 34.0)),
    Input("rim", "Rim height", "mm", 14.0, (3.0, 26.0), (0.0, 30.0)),
    Input("pocket", "Pocket size", "%", 60.0, (0.0, 100.0), (0.0, 100.0)),
    Input("pocket_depth", "Pocket depth", "%", 100.0, (30.0, 100.0), (10.0, 100.0)),
    Input("fillet", "Fillet at the lugs", "mm", 4.0, (1.0, 8.0), (0.5, 9.0)),
)
#: Values of PARAMETERS. The first is what the app opens on.
EXAMPLES = {
    "Ribbed": tuple(item.default for item in PARAMETERS),
    "Light": (4.0, 7.0, 4.0, 34.0, 12.0, 100.0, 100.0, 3.0),
    "Stiff": (10.0, 10.0, 10.0, 34.0, 24.0, 0.0, 100.0, 6.0),
    "Tray": (5.0, 8.0, 5.0, 26.0, 25.0, 80.0, 50.0, 5.0),
    "Plate": (14.0, 9.0, 6.0, 0.0, 3.0, 0.0, 100.0, 8.0),
}
# GE's interfaces, in mm.
_BOLT, _SEAT, _HEAD, _BORE, _GAP = 5.15, 7.85, 8.5, 9.557, 20.955
_RING, _BOSS, _WALL, _SIDES = 17.8, 13.0, 3.5, 48
_YAW = float(np.degrees(np.arctan2(-PIN_AXIS[0], PIN_AXIS[1])))


def built(
    plate: float,
    lug: float,
    rib: float,
    rib_height: float,
    rim: float,
    pocket: float,
    pocket_depth: float,
    fillet: float,
) -> Surface:
    """Heights are from the bottom of the plate, and nothing stands lower than the plate."""
    front, back = _footprint(lug + fillet + 2, -19), _footprint(lug + fillet + 2, 27)
    outline = CrossSection.batch_hull([*(_disc(_BOSS, bolt) for bolt in BOLTS), front, back])
    parts = [outline.extrude(plate), _lugs(plate, lug, fillet)]
    parts.append((outline - outline.offset(-_WALL)).extrude(max(rim, plate)))
    parts += [_disc(_BOSS, bolt).extrude(max(rim, plate, 12)) for bolt in BOLTS]
    solid = [CrossSection.batch_hull([front, back]), *(_disc(_BOSS, bolt) for bolt in BOLTS)]
    for bolt, side, reach in zip(BOLTS, (1, 1, -1, -1), (0, 12, 0, 12), strict=True):
        root = _from_pin(reach, side * (_GAP / 2 + max(lug, rib + 1) / 2))
        ends = _disc(rib / 2, root), _disc(rib / 2, bolt)
        heights = max(rib_height, plate), max(min(rib_height, 11), plate)
        parts.append(
            Manifold.batch_hull([e.extrude(h) for e, h in zip(ends, heights, strict=True)])
        )
        solid.append(CrossSection.batch_hull(list(ends)))
    body = sum(parts[1:], parts[0])

    bays = outline.offset(-_WALL) - sum(solid[1:], solid[0])
    windows = bays.offset(-4.5 - 0.11 * (100 - pocket)).offset(3, quality=_SIDES // 2)
    if pocket and not windows.is_empty():
        floor = plate * (1 - pocket_depth / 100)  # one too thin to machine is left out
        body -= windows.extrude(50).translate((0, 0, floor if floor > 1 else -1))
    for bolt in BOLTS:
        body -= _disc(_BOLT, bolt).extrude(50).translate((0, 0, -1))
        body -= _disc(_HEAD, bolt).extrude(50).translate((0, 0, _SEAT))
    bore = Manifold.cylinder(_GAP + 60, _BORE, quality=_SIDES, center=True).rotate((90, 0, 0))
    return from_manifold((body - _at_pin(bore.translate((0, 0, PIN[2])))).simplify(1e-3))


def random_values(rng: np.random.Generator) -> list[float]:
    return [float(rng.uniform(*item.usual)) for item in PARAMETERS]


def _lugs(plate: float, lug: float, fillet: float) -> Any:
    """What lies within both their side view and their front view."""
    foot = CrossSection.square((46, 1)).translate((-19, 0))
    side = CrossSection.batch_hull([_disc(_RING, (0, PIN[2])), foot])
    front = CrossSection.square((120, plate)).translate((-60, 0))
    for start in (_GAP / 2, -_GAP / 2 - lug):
        front += CrossSection.square((lug, 80)).translate((start, 0))
    front = front.offset(fillet, quality=_SIDES // 2).offset(-fillet, quality=_SIDES // 2)
    width = _GAP + 2 * (lug + fillet + 1)
    across = side.extrude(width).translate((0, 0, -width / 2)).rotate((90, 0, 0))
    along = front.extrude(100).translate((0, 0, -50)).rotate((90, 0, 90))
    return _at_pin(across ^ along)


def _footprint(beyond: float, reach: float) -> Any:
    ends = (_from_pin(reach, side * (_GAP / 2 + beyond)) for side in (1, -1))
    return CrossSection.batch_hull([_disc(2.0, end) for end in ends])


def _disc(radius: float, centre: Any) -> Any:
    return CrossSection.circle(radius, _SIDES if radius > 5 else _SIDES // 2).translate(centre)


def _from_pin(across: float, along: float) -> tuple[float, float]:
    x, y, _ = PIN + along * PIN_AXIS + across * np.cross(PIN_AXIS, (0, 0, 1))
    return float(x), float(y)


def _at_pin(body: Any) -> Any:
    return body.rotate((0, 0, _YAW)).translate((*PIN[:2], 0))
