"""The fields themselves, drawn by VTK: up to three panels with one camera."""

import numpy as np
import pyvista as pv
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget
from pyvistaqt import QtInteractor
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer

from argent.arrays import Floats
from argent.picture import Panel
from argent_app.camera import Camera
from argent_app.frames import Frame

_PANELS = 3


class Scene(QtInteractor):
    """It takes no input of its own: the canvas on top of it does."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, shape=(1, _PANELS), border=False, multi_samples=0, lighting="none")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ungrabGesture(Qt.GestureType.PinchGesture)
        self.link_views()
        self._pictures = [_Picture(renderer) for renderer in self.renderers]

    def show_frame(self, frame: Frame) -> None:
        kinds = frame.display.kinds
        for index, renderer in enumerate(self.renderers):
            renderer.SetDraw(shown := index < len(kinds))
            if shown:
                renderer.SetViewport(index / len(kinds), 0, (index + 1) / len(kinds), 1)
            self._pictures[index].show(
                frame.triangles, frame.panels.get(kinds[index]) if shown else None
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


class _Picture:
    """A texture on the domain's own triangles, so that walls are sharp at any zoom."""

    def __init__(self, renderer: vtkRenderer) -> None:
        self.actor, self.texture = vtkActor(), pv.Texture()
        self.texture.interpolate = True
        self.texture.wrap = pv.Texture.WrapType.CLAMP_TO_EDGE
        self.actor.SetMapper(vtkPolyDataMapper())
        self.actor.SetTexture(self.texture)
        self.actor.GetProperty().LightingOff()
        self.actor.ForceOpaqueOn()
        self.actor.VisibilityOff()
        renderer.AddActor(self.actor)

    def show(self, triangles: Floats, panel: Panel | None) -> None:
        self.actor.SetVisibility(panel is not None)
        if panel is None:
            return
        rows, columns = panel.image.shape[:2]
        image = pv.ImageData(dimensions=(columns, rows, 1))
        image.point_data["colours"] = panel.image.reshape(-1, 4)
        self.texture.SetInputDataObject(image)
        corners = triangles.reshape(-1, 2)
        faces = np.arange(len(corners)).reshape(-1, 3)
        mesh = pv.PolyData.from_regular_faces(np.pad(corners, ((0, 0), (0, 1))), faces)
        mesh.active_texture_coordinates = (corners - panel.extent[0]) / np.ptp(panel.extent, axis=0)
        self.actor.GetMapper().SetInputDataObject(mesh)
