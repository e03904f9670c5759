"""How narrow an outline's passages are, and how thin its walls."""

import numpy as np

from argent.geometry.outline import Outline

#: Two places on one ring face each other when the way along it is this many times their distance.
#: The sides of a wedge do so only when it is sharper than 14°.
_DETOUR = 8.0


def narrowest(outline: Outline, ceiling: float) -> float:
    """The least distance between facing boundaries, across fluid or solid, up to `ceiling`."""
    starts, lengths = outline.segments[:, 0], outline.lengths
    start = starts @ np.array([1, 1j])
    direction = (outline.segments[:, 1] @ np.array([1, 1j]) - start) / lengths
    ring = np.repeat(np.arange(len(outline.rings)), [len(r) for r in outline.rings])
    perimeter = np.bincount(ring, lengths)[ring]
    arc = np.cumsum(lengths) - lengths

    local = (start[:, None] - start) * direction.conj()  # (vertex, segment)
    foot = np.clip(local.real, 0, lengths)
    distance = np.abs(local - foot)
    way = np.abs(arc[:, None] - arc - foot)
    way = np.minimum(way, perimeter - way)
    facing = (ring[:, None] != ring) | (way > _DETOUR * distance + 1e-9)
    return float(distance[facing].min(initial=ceiling))
