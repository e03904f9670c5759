"""The outline editor, laid out round its view."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from argent_app.outlines.canvas import OutlineCanvas
from argent_app.outlines.line_plot import LinePlot
from argent_app.outlines.obstacle_table import ObstacleTable
from argent_app.outlines.profile_editor import ProfileEditor
from argent_app.outlines.scene import Scene
from argent_app.outlines.session import OutlineSession
from argent_app.outlines.setup import Setup
from argent_app.panels.view_bar import ViewBar
from argent_app.panels.workspace import ToolButton, Workspace
from argent_app.views.stage import Stage

_TOOLS = {
    "select": ToolButton(
        "Edit", "cursor-default-outline", "E", "Move, add and delete points and obstacles"
    ),
    "polygon": ToolButton("Polygon", "vector-polygon", "P", "Draw new walls with straight sides"),
    "spline": ToolButton("Spline", "vector-curve", "S", "Draw new walls as a smooth curve"),
    "circle": ToolButton("Circle", "circle-outline", "C", "Place a round obstacle"),
    "block": ToolButton("Block", "square-outline", "B", "Place a rectangular obstacle"),
    "obstacle": ToolButton("Obstacle", "shape-polygon-plus", "O", "Draw an obstacle of any shape"),
    "rod": ToolButton("Rod", "plus-circle-outline", "R", "Add rods"),
    "line": ToolButton(
        "Line plot", "chart-bell-curve-cumulative", "L", "Plot the field along a line", False
    ),
}
_MOUSE = (
    ("Wheel", "Zoom, and evaluate the visible region again"),
    ("Drag on the field, or with the right or middle button", "Pan"),
    ("Double-click a wall", "Add a point"),
    ("Double-click a point", "Make it smooth, or a corner"),
    ("Delete", "Remove the selected point or obstacle"),
    ("Esc", "Cancel a drag or a drawing"),
)


class OutlineWorkspace(Workspace):
    TOOLS, MOUSE = _TOOLS, _MOUSE
    FIRST_STEP = "drag a point of the shape, move a slider, or drop your own DXF on the window."

    def __init__(self, session: OutlineSession, plots: Mapping[str, QWidget] | None = None) -> None:
        overlays = ("contours", *(("streamlines", "arrows") if session.problem.velocity else ()))
        self.setup, self.line_plot = Setup(session), LinePlot(session)
        profiles = (item for item in session.problem.inputs if item.size > 1)
        self.profiles = {item.name.capitalize(): ProfileEditor(session, item) for item in profiles}
        tabs: dict[str, QWidget] = {**(plots or {}), **self.profiles}
        if session.problem.per_obstacle:
            self.obstacles = ObstacleTable(session)
            tabs["Rods" if session.shapes.ROUND else "Obstacles"] = self.obstacles
        self.view_bar = ViewBar(session, {name: name.capitalize() for name in overlays})
        stage, tabs["Line plot"] = Stage(session, Scene, OutlineCanvas), self.line_plot
        super().__init__(session, self.setup, self.view_bar, stage, tabs)
        self.canvas.tool_changed.connect(self._follow_tool)
        self.line_plot.wants_line.connect(self._draw_line)
        self.tabs.currentChanged.connect(self._mark_line)
        self._mark_line()
        kinds = ("circle", "block", "obstacle") if session.shapes.OBSTACLES else ()
        drawing = ("rod",) if session.shapes.ROUND else ("polygon", "spline", *kinds)
        self.tools = ["select", *drawing, "line"]

    def _follow_tool(self, tool: str) -> None:
        if tool == "line":
            self.tabs.setCurrentWidget(self.line_plot)

    def _draw_line(self) -> None:
        self.canvas.use("line")

    def _mark_line(self) -> None:
        self.canvas.show_line = self.tabs.currentWidget() is self.line_plot
        self.canvas.update()
