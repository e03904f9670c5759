"""Launch time, and the longest that the GUI thread is held. This needs a display."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from argent.card import table
from argent_app.launch import open_window
from benchmarks.memory import peak_gigabytes

_FIRST_FIELD = """
from argent_app.launch import open_window
window = open_window()
from PySide6.QtWidgets import QApplication
while window.session.frame is None:
    QApplication.processEvents()
window.workspace.stage.scene.grabFramebuffer()
print("shown", flush=True)
window.close()
"""


def launch_seconds() -> float:
    """From starting Python until the first field is drawn."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _FIRST_FIELD], stdout=subprocess.PIPE) as child:
        assert child.stdout and child.stdout.readline().strip() == b"shown"
        return time.perf_counter() - started


def main() -> None:
    launches = [launch_seconds() for _ in range(5)]
    usual, slowest = statistics.median(launches), max(launches)
    print(f"Launch to first field: {usual:.1f} s, slowest {slowest:.1f} s\n")

    window = open_window()
    from PySide6.QtCore import QEventLoop, QTimer

    from argent_app.outlines import editing
    from argent_app.outlines.session import OutlineSession

    session = window.session
    assert isinstance(session, OutlineSession)
    # With updates off nothing is drawn, so every delay that a 1 ms timer sees is other work.
    loop, ticks = QEventLoop(), list[float]()
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()

    def pass_time(milliseconds: int) -> None:
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def longest_hold(action: Callable[[], object]) -> float:
        ticks[:] = [time.perf_counter()]
        action()
        pass_time(300)
        while any(lane.busy for lane in session.lanes):
            pass_time(50)
        return 1000 * float(np.diff(ticks).max())

    def drag() -> None:
        for x in np.linspace(0.3, 0.7, 120):
            session.edit(partial(editing.moved, handle=editing.Handle(1), to=(x, -0.62)), live=True)
            pass_time(8)
        session.settle()

    longest_hold(window.update)
    window.setUpdatesEnabled(False)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        actions: dict[str, Callable[[], object]] = {
            "Drag an obstacle": drag,
            "Export a DXF": partial(session.export, folder / "a.dxf"),
            "Open a DXF": partial(session.open, folder / "a.dxf"),
            "Verify": session.verify,
            "Every overlay": partial(session.show, contours=True, arrows=True),
            "Export a CSV": partial(session.export, folder / "a.csv"),
            "Export a VTU": partial(session.export, folder / "a.vtu"),
            "Open a checkpoint": partial(session.open_model, "cavity"),
            "Change Re": partial(session.set_input, "Re", 700),
            "16.8 million points": partial(session.show, resolution=4096),
            "Change the field there": partial(session.show, field="p"),
            "Export them as HDF5": partial(session.export, folder / "a.h5"),
        }
        rows = [
            (title, f"{longest_hold(action):.0f}", f"{peak_gigabytes():.2f}")
            for title, action in actions.items()
        ]
    window.close()
    print(table(("Action", "Longest hold of the GUI thread, ms", "Peak GB so far"), rows))


if __name__ == "__main__":
    main()
