"""How long the open app takes from a file to its stress, for another load, and for Verify."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from argent.card import table
from argent_app.launch import open_window
from benchmarks.memory import peak_gigabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="the first only warms the app up")
    parser.add_argument("--verify", type=int, default=0, help="also verify so many of them")
    options = parser.parse_args()
    window = open_window(options.files[0])
    from PySide6.QtCore import QEventLoop, QTimer

    from argent_app.solids.session import SolidSession

    session, loop, timer = window.session, QEventLoop(), QTimer(interval=1)
    assert isinstance(session, SolidSession) and session.problem.loads
    # Software OpenGL would take the cores that a graphics card leaves free.
    window.setUpdatesEnabled(False)
    timer.timeout.connect(loop.quit)
    timer.start()

    def until(done: Callable[[], object]) -> float:
        started = time.perf_counter()
        while not done():
            loop.exec()
        return time.perf_counter() - started

    def idle() -> bool:
        return not any(lane.busy for lane in session.lanes)

    def coloured(name: str) -> bool:
        frame = session.frame
        return idle() or bool(frame and frame.panels and frame.design.name == name)

    until(idle)
    rng, rows = np.random.default_rng(0), []
    for number, path in enumerate(options.files[1:]):
        session.choose(session.problem.loads, "vertical")
        until(idle)
        session.open(path)
        shown = until(partial(coloured, path.name))
        whole, changes = shown + until(idle), []
        if session.design.name != path.name:
            print(path.name, "asks for its unit or its supports")
            continue
        for name in ("Fx", "Fy", "Fz", "Mx", "My", "Mz") * 2:
            session.set_input(name, rng.normal(0, 2e4 if name[0] == "F" else 3e5))
            until(idle)
            assert session.frame
            changes.append(1000 * session.frame.seconds)
        verified = np.nan
        if number < options.verify:
            session.verify()
            verified = until(idle)
        triangles = len(session.design.shape.surface.faces)
        rows.append((triangles, shown, whole, np.median(changes), max(changes), verified))
        print(path.name, np.round(rows[-1], 2).tolist(), flush=True)
    window.close()
    titles = (
        "Triangles",
        "File to stress, s",
        "With quantities and hot spots, s",
        "Another load, ms",
        "Slowest of twelve loads, ms",
        "Verify, s",
    )
    spreads = np.nanquantile(rows, (0.5, 0.9, 1), axis=0).T
    lines = [(t, *(f"{value:,.1f}" for value in s)) for t, s in zip(titles, spreads, strict=True)]
    print(f"\n{table((f'{len(rows)} files', 'Median', '90%', 'Worst'), lines)}")
    print(f"\nPeak memory: {peak_gigabytes():.1f} GB")


if __name__ == "__main__":
    main()
