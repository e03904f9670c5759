"""Outlines from SVG."""

from pathlib import Path
from typing import Any

import numpy as np
import svgelements as svg

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.drawing import Drawing, check_size

_STEPS = 256  # segments a curve, which keeps even a whole circle within 4e-5 of its diameter


def read_svg(path: Path) -> Drawing:
    """The visible shapes and paths, the right way up."""
    try:
        page = svg.SVG.parse(str(path), on_error="raise")
        shapes = [
            element
            for element in page.elements()
            if isinstance(element, svg.Shape) and element.values.get("visibility") != "hidden"
        ]
    except Exception as error:  # svgelements reports damage through many built-in types
        raise InputError("this is not an SVG file, or it is cut off or damaged.") from error
    drawn = [shape for shape in shapes if not _is_paper(shape, page)] or shapes
    strokes: list[Floats] = []
    curved, points = False, 0
    for shape in drawn:
        for part in abs(svg.Path(shape)).as_subpaths():
            segments = [s for s in part if not isinstance(s, svg.Move) and s.start is not None]
            pieces = [np.array([tuple(segment.start)]) for segment in segments[:1]]
            for segment in segments:
                if isinstance(segment, svg.Linear):
                    pieces.append(np.array([tuple(segment.end)]))
                else:
                    curved = True
                    steps = _STEPS if isinstance(segment, svg.Arc) else _STEPS // 4
                    pieces.append(np.array(segment.npoint(np.linspace(0, 1, steps + 1)))[1:])
                check_size(len(strokes), points := points + len(pieces[-1]))
            if pieces:
                strokes.append(np.concatenate(pieces) * (1, -1))
    notes = ("Ignored the page's white background.",) * (len(drawn) < len(shapes))
    return Drawing(strokes, curved, notes)


def _is_paper(shape: Any, page: Any) -> bool:
    """Drawing programs put an unstroked white or empty rectangle behind the picture."""
    unseen = shape.stroke.value is None and (
        shape.fill.value is None or shape.fill.hexrgb == "#ffffff"
    )
    box, whole = shape.bbox(), (0, 0, page.width, page.height)
    return bool(unseen and box and np.allclose(box, whole, atol=0.01 * page.width))
