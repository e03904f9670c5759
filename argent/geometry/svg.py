"""Outlines from SVG."""

from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements as svg

from argent.arrays import Floats
from argent.errors import InputError
from argent.geometry.drawing import Drawing, check_size

_STEPS = 256  # segments a curve, which keeps even a whole circle within 4e-5 of its diameter


def read_svg(path: Path) -> Drawing:
    """The visible shapes and paths, the right way up."""
    try:
        page = svg.SVG.parse(_without_templates(path), on_error="raise")
        shapes = [
            element
            for element in page.elements()
            if isinstance(element, svg.Shape) and element.values.get("visibility") != "hidden"
        ]
        shapes = list(filter(_painted, shapes)) or shapes
    except Exception as error:  # svgelements reports damage through many built-in types
        raise InputError("this is not an SVG file, or it is cut off or damaged.") from error
    drawn = shapes[1:] if shapes and _is_paper(shapes[0], shapes[1:], page) else shapes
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
    notes = ("Ignored the page's background.",) * (len(drawn) < len(shapes))
    return Drawing(strokes, curved, notes)


def _without_templates(path: Path) -> BytesIO:
    """svgelements draws masks, markers and symbols where they stand, unless that is in defs."""
    root = ElementTree.parse(path).getroot()
    for parent in list(root.iter()):
        for index, child in enumerate(parent):
            space, brace, name = child.tag.rpartition("}")
            if name in ("mask", "marker", "symbol"):
                parent[index] = ElementTree.Element(f"{space}{brace}defs")
                parent[index].append(child)
    return BytesIO(ElementTree.tostring(root))


def _stroked(shape: Any) -> bool:
    return shape.stroke.value is not None and bool(shape.stroke.alpha)


def _painted(shape: Any) -> bool:
    filled = shape.fill.value is not None and shape.fill.alpha
    return float(str(shape.values.get("opacity", 1)).rstrip("%")) > 0 and bool(
        filled or _stroked(shape)
    )


def _is_paper(shape: Any, others: list[Any], page: Any) -> bool:
    """An unstroked shape behind all others, which is pale, or fills the page behind lines."""
    boxes = [box for other in others if (box := other.bbox())]
    if _stroked(shape) or not boxes or not (box := shape.bbox()):
        return False
    behind = (np.subtract(boxes, box) * (1, 1, -1, -1) >= 0).all()
    whole = np.allclose(box, (0, 0, page.width, page.height), atol=0.01 * page.width)
    pale = shape.fill.value is None or min(shape.fill.red, shape.fill.green, shape.fill.blue) >= 235
    return bool(behind and (pale or (whole and any(map(_stroked, others)))))
