"""The fields themselves, drawn by VTK: up to three panels with one camera."""

import numpy as np
import pyvista as pv
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget
from pyvistaqt import QtInteractor
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer

from argent.arrays import Floats
from argent_app.camera import Camera
from argent_app.display import Kind
from argent_app.frames import Frame, Panel
from argent_app.overlays import Lines

_PANELS = 3


class Scene(QtInteractor):
    """It takes no input of its own: the canvas on top of it does."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, shape=(1, _PANELS), border=False, multi_samples=4, lighting="none")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ungrabGesture(Qt.GestureType.PinchGesture)
        self.link_views()
        self._layers = [_Layers(renderer) for renderer in self.renderers]

    def show_frame(self, frame: Frame, kinds: tuple[Kind, ...], ratio: float) -> None:
        """`ratio` is the screen's pixels for each of Qt's."""
        for index, (renderer, layers) in enumerate(zip(self.renderers, self._layers, strict=True)):
            renderer.SetDraw(index < len(kinds))
            if index < len(kinds):
                renderer.SetViewport(index / len(kinds), 0, (index + 1) / len(kinds), 1)
            layers.show(
                frame, frame.panels.get(kinds[index]) if index < len(kinds) else None, ratio
            )

    def look(self, camera: Camera, panel: tuple[float, float], background: QColor) -> None:
        lens = self.renderers[0].GetActiveCamera()
        lens.SetParallelProjection(True)
        lens.SetParallelScale(panel[1] / 2 / camera.scale(panel))
        lens.SetFocalPoint(*camera.centre, 0)
        lens.SetPosition(*camera.centre, 5)
        lens.SetViewUp(0, 1, 0)
        lens.SetClippingRange(1, 9)
        for renderer in self.renderers:
            renderer.SetBackground(background.redF(), background.greenF(), background.blueF())
        self.update()


class _Layers:
    """The picture is a texture on the domain's own triangles, so walls are sharp at any zoom."""

    def __init__(self, renderer: vtkRenderer) -> None:
        self.picture, *self.lines = (vtkActor() for _ in range(4))
        for actor in (self.picture, *self.lines):
            actor.SetMapper(vtkPolyDataMapper())
            actor.GetProperty().LightingOff()
            actor.VisibilityOff()
            renderer.AddActor(actor)
        self.picture.ForceOpaqueOn()
        self.texture = pv.Texture()
        self.texture.interpolate = True
        self.texture.wrap = pv.Texture.WrapType.CLAMP_TO_EDGE
        self.picture.SetTexture(self.texture)

    def show(self, frame: Frame, panel: Panel | None, ratio: float) -> None:
        for actor in (self.picture, *self.lines):
            actor.VisibilityOff()
        if panel is None:
            return
        rows, columns = panel.image.shape[:2]
        image = pv.ImageData(dimensions=(columns, rows, 1))
        image.point_data["colours"] = panel.image.reshape(-1, 4)
        self.texture.SetInputDataObject(image)
        corners = frame.triangles.reshape(-1, 2)
        mesh = pv.PolyData.from_regular_faces(
            _lifted(corners, 0), np.arange(len(corners)).reshape(-1, 3)
        )
        mesh.active_texture_coordinates = (corners - panel.extent[0]) / np.ptp(panel.extent, axis=0)
        _draw(self.picture, mesh)

        ink = (0.12, 0.12, 0.12) if panel.scale.low < 0 else (1.0, 1.0, 1.0)
        styles = [
            (
                panel.contours,
                (0.55, 0.55, 0.55) if panel.scale.colours == "magma" else (0.0, 0.0, 0.0),
                0.8,
            ),
            (panel.streamlines, ink, 0.9),
            (panel.arrows, ink, 1.4),
        ]
        for actor, (lines, colour, width) in zip(self.lines, styles, strict=True):
            if lines and len(lines.points):
                actor.GetProperty().SetColor(*colour)
                actor.GetProperty().SetLineWidth(width * ratio)
                _draw(actor, _polylines(lines))


def _draw(actor: vtkActor, mesh: pv.PolyData) -> None:
    actor.GetMapper().SetInputDataObject(mesh)
    actor.VisibilityOn()


def _lifted(points: Floats, height: float) -> Floats:
    return np.column_stack([points, np.full(len(points), float(height))])


def _polylines(lines: Lines) -> pv.PolyData:
    cells = np.insert(np.arange(len(lines.points)), lines.offsets[:-1], np.diff(lines.offsets))
    return pv.PolyData(_lifted(lines.points, 1), lines=cells)
