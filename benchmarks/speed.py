"""How quickly the shipped cavity model answers, against the paper's network in the same run."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
import torch

import argent
from argent.arrays import Floats
from argent.card import table
from argent.devices import describe
from argent.geometry.sketch import Sketch
from argent.grid import Grid
from argent.nn import PRESETS, Network, Points, Signature
from argent.problems.cavity import shapes
from argent.problems.cavity.features import FEATURE_SETS
from argent.surrogate import Surrogate
from argent_app.display import SPEED
from argent_app.outlines.design import OutlineDesign, OutlineDisplay
from argent_app.outlines.editing import Handle, moved, position
from argent_app.outlines.frames import Painter
from benchmarks.memory import peak_gigabytes

POINTS = 65_536
REYNOLDS = (100.0, 400.0, 1000.0)


def milliseconds(work: Callable[[], object], repeats: int = 9) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[1:])


def predict(model: Surrogate, sketch: Sketch, reynolds: float, points: Floats) -> None:
    model.predict(shapes.from_sketch(sketch), {"Re": reynolds}, points)


def drag(model: Surrogate, sketch: Sketch, reynolds: float) -> float:
    """A preview's time while the deepest point of the walls is dragged down, 0.01 at a step."""
    painter, steps = Painter(model), count()
    handle = Handle(0, int(np.argmin([node.y for node in sketch.loops[0]])))
    x, y = position(sketch, handle)

    def preview() -> None:
        now = moved(sketch, handle, (x, y - 0.01 * next(steps)))
        painter.preview(
            OutlineDesign("", sketch=now, shape=shapes.from_sketch(now), inputs={"Re": reynolds}),
            OutlineDisplay(SPEED),
        )

    return milliseconds(preview)


@torch.inference_mode()
def paper_pass(per_field: bool) -> float:
    """One plain fp32 pass, with its features ready. Its weights do not affect its speed."""
    shape, features = shapes.read("cavity:1,0,0"), FEATURE_SETS["distance-1"]
    scene = features.scene(shape, {"Re": 400.0}, features.cloud(), None)
    points = shape.sample(POINTS, np.random.default_rng(0))

    def batch(positions: Floats, values: torch.Tensor) -> Points:
        real = torch.ones(1, len(values), dtype=torch.bool)
        return Points(torch.tensor(positions, dtype=torch.float32)[None], values[None], real)

    queries, cloud = (
        batch(points, scene.at(points).features),
        batch(scene.cloud_points, scene.cloud_features),
    )
    network = Network(Signature(2, 3, 3 if per_field else 1, (1,)), PRESETS["paper"])
    return milliseconds(partial(network, queries, cloud, cloud.real, [torch.ones(1, 1)]), 3)


def main() -> None:
    model = argent.load("cavity", "cpu")
    print(f"{describe(model.device)}, torch {torch.__version__}\n")

    pocket, rows = shapes.from_sketch(shapes.EXAMPLES["Pocket"]), []
    for side in (1024, 2048, 4096):  # first, for the peak memory only ever rises
        started = time.perf_counter()
        model.predict(pocket, {}, Grid.over(pocket.bounds, side))
        seconds = time.perf_counter() - started
        peak = peak_gigabytes()
        rows.append(
            (f"{side**2:,}", f"{seconds:.2f}", f"{1e6 * seconds / side**2:.2f}", f"{peak:.2f}")
        )
    print(table(("Points", "Seconds", "µs a point", "Peak GB"), rows), end="\n\n")

    full, previews = [], []
    for sketch in shapes.EXAMPLES.values():
        points = shapes.from_sketch(sketch).sample(POINTS, np.random.default_rng(0))
        for reynolds in REYNOLDS:
            full.append(milliseconds(partial(predict, model, sketch, reynolds, points)))
            previews.append(drag(model, sketch, reynolds))
    timed = {f"New shape to {POINTS:,} values": full, "Preview while dragging": previews}
    rows = [
        (name, f"{np.median(t):.0f}", f"{min(t):.0f}", f"{max(t):.0f}") for name, t in timed.items()
    ]
    print(
        table((f"ms, over {len(full)} designs", "Median", "Quickest", "Slowest"), rows), end="\n\n"
    )
    for per_field, name in ((True, "three networks, for u, v and p"), (False, "one network")):
        plain = paper_pass(per_field)
        print(
            f"Paper preset, {name}: {plain:,.0f} ms, {plain / np.median(full):.0f} times the median"
        )


if __name__ == "__main__":
    main()
