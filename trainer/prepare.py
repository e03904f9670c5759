"""Filling a data set's feature cache from its stored cases."""

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from argent import problems, terminal
from argent.arrays import Floats
from argent.atomic import replacing
from argent.data import dataset
from argent.data.case import SPLITS
from argent.data.dataset import DataSet

#: Training points crowd where fields peak. Held-out points are uniform, as errors are defined.
TRAINING_POINTS, HELD_OUT_POINTS = 2048, 8192
_WORTH_A_PROCESS = 200  # cases; starting a worker costs as much as preparing fifty


def prepare(
    source: Path, out: Path, workers: int, clouds: Mapping[str, Floats] | None = None
) -> None:
    """Write `source`'s cases to `out` with fresh features. `clouds` sets their fixed points."""
    with replacing(out) as draft, DataSet(source) as data, dataset.create(draft) as file:
        sets = problems.features(data.problem.name).FEATURE_SETS
        presets = problems.definition(data.problem.name).FEATURES
        clouds = {name: sets[name].cloud() for name in presets.values()} | dict(clouds or {})
        with h5py.File(source, locking=False) as original:
            file.attrs.update(original.attrs, presets=json.dumps(presets))
            for part in ("cases", "index"):
                original.copy(part, file)
        for name, cloud in clouds.items():
            group = file.create_group(f"features/{name}")
            group["cloud"] = cloud
            group.attrs["distance_columns"] = sets[name].distance_columns

        rows = [(s, np.flatnonzero(data.splits == s)) for s in SPLITS]
        places = [(split, place, len(some)) for split, some in rows for place in range(len(some))]
        with (
            terminal.bar("Preparing features", len(places)) as bar,
            _prepared(
                data, np.concatenate([some for _, some in rows]).tolist(), clouds, workers
            ) as made,
        ):
            for (split, place, count), by_name in zip(places, made, strict=True):
                for name, (arrays, header) in by_name.items():
                    _store(file["features"][name], split, place, count, arrays, header)
                bar.advance(1)


Prepared = dict[str, tuple[dict[str, Any], dict[str, Any]]]


def _features_of(data: DataSet, row: int, clouds: Mapping[str, Floats]) -> Prepared:
    case, code = data.case(row), problems.features(data.problem.name)
    shape = problems.shapes(data.problem.name).from_arrays(case.shape)
    rng = np.random.default_rng(list(data.names[row].encode()))
    if case.split == "train":
        points, weights = code.training_points(shape, TRAINING_POINTS, rng)
    else:
        points, weights = shape.sample(HELD_OUT_POINTS, rng), np.ones(HELD_OUT_POINTS)
    targets, measures = case.solution(points), code.measures(shape)
    prepared: Prepared = {}
    for name, cloud in clouds.items():
        scene = code.FEATURE_SETS[name].scene(shape, case.inputs, cloud, None)
        features, prior, gain = (tensor.numpy() for tensor in scene.at(points))
        columns = [points, weights[:, None], targets, prior, gain, features]  # dataset.COLUMNS
        arrays = {
            "points": np.concatenate(columns, axis=1, dtype=np.float32),
            "cloud_points": scene.cloud_points.astype(np.float32),
            "cloud_features": scene.cloud_features.numpy(),
            "cloud_inside": scene.cloud_inside,
            "norms": np.sqrt(weights @ targets**2 / len(weights), dtype=np.float32),
            "measures": np.array(list(measures.values())),
        } | {f"branch{n}": values.astype(np.float32) for n, values in enumerate(scene.branch)}
        header = {
            "widths": [column.shape[1] for column in columns],
            "branches": len(scene.branch),
            "measures": json.dumps(list(measures)),
        }
        prepared[name] = arrays, header
    return prepared


def _store(
    cache: h5py.Group,
    split: str,
    place: int,
    count: int,
    arrays: dict[str, Any],
    header: dict[str, Any],
) -> None:
    if place == 0:
        cache.attrs.update(header)
        for key, array in arrays.items():
            cache.create_dataset(f"{split}/{key}", (count, *array.shape), array.dtype)
    for key, array in arrays.items():
        cache[f"{split}/{key}"][place] = array


@contextmanager
def _prepared(
    data: DataSet, rows: list[int], clouds: Mapping[str, Floats], workers: int
) -> Iterator[Iterator[Prepared]]:
    """The features of each row, in order."""
    workers = min(workers, len(rows) // _WORTH_A_PROCESS)
    if workers <= 1:
        with threadpool_limits(1):
            yield (_features_of(data, row, clouds) for row in rows)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    work = partial(_in_worker, data.path, clouds)
    window = 256 * workers  # results wait in memory until they are written
    try:
        yield (
            result
            for start in range(0, len(rows), window)
            for result in pool.map(work, rows[start : start + window], chunksize=4)
        )
    finally:
        pool.shutdown(cancel_futures=True)


_opened = cache(DataSet)


def _in_worker(path: Path, clouds: Mapping[str, Floats], row: int) -> Prepared:
    with threadpool_limits(1, "blas"):
        return _features_of(_opened(path), row, clouds)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    torch.set_num_threads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
