"""Where points lie about a section, in terms that follow its wall."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from argent.airfoils.conformal import CircleMap, Image
from argent.airfoils.section import NOSE, PANELS, Section
from argent.arrays import Complexes, Floats, Integers, to_complex


class Places(NamedTuple):
    """All in single precision."""

    points: Complexes
    image: Image
    distance: Floats
    #: The point of the wall below each: its panel, and how far along that it is.
    panel: Integers
    share: Floats
    #: Shape-only features (feature, point). The first two come from the distance.
    features: list[Floats]

    def below(self, values: Floats) -> Floats:
        """Rows of values at the wall's points, read at the point below each place."""
        start = values.take(self.panel, axis=-1)
        return start + self.share * (values.take(self.panel + 1, axis=-1) - start)


class Surroundings:
    def __init__(self, section: Section) -> None:
        self.section, self.circle = section, CircleMap(section)
        steps = np.diff(section.wall)
        self._starts = section.wall[:-1].astype(np.complex64)
        self._steps = steps.astype(np.complex64)
        turn = np.unwrap(np.angle(steps))
        bend = np.pad(np.diff(turn) / np.diff(section.arc, 1)[1:], 1, mode="edge")
        rows = [section.normals.real, section.normals.imag, np.arcsinh(bend) / 2]
        self._along = np.array(rows, dtype=np.float32)
        upper, lower = section.heights(np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95]))
        #: The shape in a few numbers of about unit size.
        self.summary = np.concatenate(
            [
                (upper - lower) * 15 - 1,
                (upper + lower) * 12,
                [np.log(section.nose_radius / 0.012), np.sqrt(section.gap) * 15],
            ]
        )

    def __call__(self, points: Floats) -> Places:
        z, wall = to_complex(points).astype(np.complex64), self.section.wall
        image = self.circle(z)
        place = np.interp(image.angle, self.circle.angles, np.arange(PANELS + 1)).astype(np.float32)
        # The map's own lines meet the wall squarely, so they miss the nearest point but a little.
        first = np.float32(NOSE) * (place > NOSE + 20)
        last = np.float32(PANELS) - np.float32(NOSE) * (place < NOSE - 20) - np.float32(1e-4)
        for _ in range(3):
            panel = place.astype(np.intp).clip(0, PANELS - 1)
            share, step = place - panel.astype(np.float32), self._steps[panel]
            offset = z - self._starts[panel] - share * step
            distance = np.abs(offset)
            place = (place + (offset / step).real / (1 + (distance / 0.02) ** 2)).clip(first, last)
        if base := complex(wall[0] - wall[-1]):
            across = (z - complex(wall[-1])) / base
            distance = np.minimum(distance, abs(base) * np.abs(across - across.real.clip(0, 1)))

        close, to_tail = fading(distance / 0.1), np.abs(z - 1)
        places = Places(z, image, distance, panel, share, [])
        # Each side has its own wall, so what is read from there fades out behind the edge.
        own = close * fading(np.maximum(z.real - 1, 0) / 0.03)
        places.features.extend(
            [
                np.log(distance + 0.003),
                close,
                z.real,
                z.imag,
                np.log(image.level.clip(0) + 0.02),
                np.cos(image.angle),
                np.sin(image.angle),
                np.log(np.abs(z) + 0.003),
                np.log(to_tail + 0.002),
                fading(to_tail / 0.02),
                *(own * places.below(self._along)),
                own,
            ]
        )
        return places


#: Drags and polars ask about one section many times.
surroundings_of = lru_cache(2)(Surroundings)


def fading(values: Floats) -> Floats:
    """exp(−values), held above the denormal numbers, on which processors crawl."""
    return np.exp(-np.minimum(values, 18))


def bell(values: Floats) -> Floats:
    return fading(values**2)
