"""The controls for a solid part, laid out round its view."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from argent.errors import Question
from argent.geometry.shape import Choices
from argent_app import dialogs
from argent_app.panels.view_bar import ViewBar
from argent_app.panels.workspace import ToolButton, Workspace
from argent_app.solids.canvas import SolidCanvas
from argent_app.solids.controls import Controls
from argent_app.solids.scene import Scene
from argent_app.solids.session import SolidSession
from argent_app.solids.setup import Setup
from argent_app.solids.tables import HotSpots, Reactions
from argent_app.views.stage import Stage

_TOOLS = {
    "orbit": ToolButton("Look", "rotate-3d-variant", "V", "Turn the part, and probe its field"),
    "support": ToolButton("Supports", "anchor", "S", "Pick the holes and faces that are held"),
    "load": ToolButton(
        "Load", "arrow-up-bold-outline", "L", "Pick the holes and faces that are loaded"
    ),
}
_MOUSE = (
    ("Drag, or the arrow keys", "Turn the part"),
    ("Drag with Shift, or with the right or middle button", "Pan"),
    ("Wheel", "Zoom"),
    ("Click the part", "Pin a probe"),
    ("Click beside it, or Esc", "Remove the probes"),
    ("Enter", "Finish picking supports or loaded faces"),
)


class SolidWorkspace(Workspace):
    TOOLS, MOUSE = _TOOLS, _MOUSE
    FIRST_STEP = "drop the STL or STEP file of your part on the window, or change the inputs."
    session: SolidSession

    def __init__(self, session: SolidSession) -> None:
        self.setup, self.controls = Setup(session), Controls(session)
        overlays = {"yielding": "Mark yielding", "marks": "Supports, load and hot spots"}
        loaded, tabs = bool(session.problem.loads), dict[str, QWidget]()
        self.view_bar = ViewBar(session, overlays if loaded else {}, self.controls)
        if loaded:
            self.hot_spots, self.reactions = HotSpots(session), Reactions(session)
            tabs = {"Hot spots": self.hot_spots, "Bolt reactions": self.reactions}
        super().__init__(
            session, self.setup, self.view_bar, Stage(session, Scene, SolidCanvas), tabs
        )
        if loaded:
            self.hot_spots.visited.connect(self.canvas.visit)
        else:
            self.tools = ["orbit"]
        session.asked.connect(self._ask)
        session.photograph = self._photograph

    def _photograph(self) -> NDArray[np.uint8]:
        """With what is written over the part, but without the banners."""
        image = self.stage.scene.grabFramebuffer().convertToFormat(QImage.Format.Format_RGBA8888)
        self.canvas.render(image, renderFlags=QWidget.RenderFlag(0))
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        return pixels[..., :3].copy()

    def _ask(self, question: Question, path: Path, choices: Choices) -> None:
        def read(answer: str) -> None:
            self.session.open_shape(path, replace(choices, **{question.topic: answer}))

        text = f"{path.name}: {question.cause} Which {question.topic} is meant?"
        dialogs.ask_which(self, text, question.options, read)
