"""Filling a data set's feature cache from its stored cases."""

import json
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from argent import problems, terminal
from argent.arrays import Floats
from argent.atomic import replacing
from argent.checkpoint import Checkpoint
from argent.data import dataset
from argent.data.case import SPLITS
from argent.data.dataset import DataSet
from argent.errors import InputError
from argent.problems.description import Problem
from argent.problems.parameters import parameters_of
from argent.problems.scene import Scene

_WORTH_A_PROCESS = 4.0  # seconds of work, of which starting a worker takes two


def prepare(source: Path, out: Path, workers: int, model: Checkpoint | None = None) -> None:
    """Write `source`'s cases to `out` with fresh features, among them those of a `model`."""
    with replacing(out) as draft, DataSet(source) as data, dataset.create(draft) as file:
        problem = _shared_problem(data, model.problem) if model else data.problem
        sets, presets = (
            problems.features(problem).FEATURE_SETS,
            problems.definition(problem).FEATURES,
        )
        clouds = {name: sets[name].cloud() for name in presets.values()}
        clouds |= {model.features: model.cloud} if model else {}
        with h5py.File(source, locking=False) as original:
            file.attrs.update(original.attrs, presets=json.dumps(presets))
            file.attrs["problem"] = json.dumps(problem.to_dict())
            for part in original.keys() - {"features"}:
                original.copy(part, file)
        for name, cloud in clouds.items():
            group = file.create_group(f"features/{name}")
            group["cloud"] = cloud
            group.attrs["distance_columns"] = sets[name].distance_columns
            group.attrs["mixing"] = json.dumps(sets[name].mixing)

        rows = [(s, np.flatnonzero(data.splits == s)) for s in SPLITS]
        places = [(split, place, len(some)) for split, some in rows for place in range(len(some))]
        with (
            terminal.bar("Preparing features", len(places)) as bar,
            _prepared(
                data, problem, np.concatenate([some for _, some in rows]).tolist(), clouds, workers
            ) as made,
        ):
            for (split, place, count), by_name in zip(places, made, strict=True):
                for name, variants in by_name.items():
                    group, each = file["features"][name], len(variants)
                    for index, (arrays, header) in enumerate(variants):
                        _store(group, split, place * each + index, count * each, arrays, header)
                bar.advance(1)


def _shared_problem(data: DataSet, wanted: Problem) -> Problem:
    """The model's, whose scaling an import of like results can take in place of its own."""

    def meaning(problem: Problem) -> str:
        names = [item.name + f" [{item.unit}]" * bool(item.unit) for item in problem.fields]
        given = [
            item.name + "".join(f" [{word}]" for word in (item.unit, *item.options) if word)
            for item in problem.inputs
        ]
        where = f"{problem.dimension}-D, in {problem.length_unit}"
        return f"{', '.join(names)} from {', '.join(given) or 'the shape'} ({where})"

    if not (data.problem.origin and wanted.origin):
        if data.problem.name != wanted.name:
            raise InputError(
                f"{data.path} holds {data.problem.name} cases, but the model is for {wanted.name}."
            )
        return data.problem
    if meaning(data.problem) != meaning(wanted):
        raise InputError(
            f"{data.path} has {meaning(data.problem)}, but the model gives {meaning(wanted)}."
        )
    return wanted


Row = tuple[dict[str, Any], dict[str, Any]]
Prepared = dict[str, list[Row]]


def _features_of(
    data: DataSet, problem: Problem, row: int, clouds: Mapping[str, Floats]
) -> Prepared:
    case, code = data.case(row), problems.features(problem)
    shape = problems.shapes(problem).from_arrays(case.shape)
    rng = np.random.default_rng(list(data.names[row].encode()))
    points, weights = code.cached_points(shape, case.solution, case.split != "train", rng)
    solved, measures = case.solution(points), code.measures(shape)
    parameters = parameters_of(problem, shape).values.astype(np.float32)

    def cached(scene: Scene) -> Row:
        places, targets = scene.place(points), scene.to_outputs(solved)
        features, prior, gain = (tensor.numpy() for tensor in scene.at(places))
        columns = [places, weights[:, None], targets, prior, gain, features]  # dataset.COLUMNS
        arrays = {
            "points": np.concatenate(columns, axis=1, dtype=np.float32),
            "cloud_points": scene.cloud_points.astype(np.float32),
            "cloud_features": scene.cloud_features.numpy(),
            "cloud_inside": scene.cloud_inside,
            "norms": scene.norms(targets, weights).astype(np.float32),
            "parameters": parameters,
            "measures": np.array(list(measures.values())),
        } | {f"branch{n}": values.astype(np.float32) for n, values in enumerate(scene.branch)}
        header = {
            "widths": [column.shape[1] for column in columns],
            "branches": len(scene.branch),
            "measures": json.dumps(list(measures)),
        }
        return arrays, header

    return {
        name: [
            cached(features.scene(shape, inputs, cloud, None))
            for inputs in features.variants(shape, case.inputs)
        ]
        for name, cloud in clouds.items()
        for features in [code.FEATURE_SETS[name]]
    }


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
    data: DataSet, problem: Problem, rows: list[int], clouds: Mapping[str, Floats], workers: int
) -> Iterator[Iterator[Prepared]]:
    """The features of each row, in order."""
    with threadpool_limits(1):
        first = [
            _features_of(data, problem, row, clouds) for row in rows[:1]
        ]  # which also warms up
        started = time.perf_counter()
        first += [_features_of(data, problem, row, clouds) for row in rows[1:2]]
        seconds, rows = time.perf_counter() - started, rows[2:]
        workers = min(workers, int(seconds * len(rows) / _WORTH_A_PROCESS))
        if workers <= 1:
            yield chain(first, (_features_of(data, problem, row, clouds) for row in rows))
            return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    work = partial(_in_worker, data.path, problem, clouds)
    chunk = 4 if seconds < 0.2 else 1
    window = 16 * chunk**2 * workers  # results wait in memory until they are written
    try:
        windows = (rows[start : start + window] for start in range(0, len(rows), window))
        results = (pool.map(work, some, chunksize=chunk) for some in windows)
        yield chain(first, chain.from_iterable(results))
    finally:
        pool.shutdown(cancel_futures=True)


_opened = cache(DataSet)


def _in_worker(path: Path, problem: Problem, clouds: Mapping[str, Floats], row: int) -> Prepared:
    with threadpool_limits(1, "blas"):
        return _features_of(_opened(path), problem, row, clouds)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    torch.set_num_threads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
