"""A trained model: encode a design once, then ask for its fields anywhere."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from argent import problems
from argent.answer import Answer, Result, solved
from argent.arrays import Floats, Inputs, Sampler
from argent.calibration import Evidence, Reading, clues_of
from argent.checkpoint import Checkpoint
from argent.design import Design, read_design
from argent.errors import InputError
from argent.estimate import Neighbour
from argent.geometry.likeness import likeness
from argent.geometry.shape import Choices, Shape
from argent.grid import Grid
from argent.nn import Points
from argent.nn.folded import fold
from argent.nn.mixing import corrected
from argent.nn.operators import Memory
from argent.problems.parameters import parameters_of
from argent.problems.scene import Queries, Scene
from argent.solver_process import SolverProcess
from argent.threads import one_thread
from argent.trust import Trust, assess

_WORTH_A_THREAD = 1500  # points
_MOST_WORKERS = 8  # more would wait for Python's lock
#: Runs one design's network on points of its scene, and on what the scene gives for them.
Reader = Callable[[Floats, Queries], Reading]


class Surrogate:
    """`chunk` is how many points pass through the network at once. It changes no value."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.checkpoint, self.problem, self.device = checkpoint, checkpoint.problem, device
        self.network = checkpoint.network.to(device).requires_grad_(False)
        self._code = problems.features(self.problem)
        if checkpoint.features not in self._code.FEATURE_SETS:
            raise InputError(
                f"the model was trained on {checkpoint.features!r} features, which this release "
                "cannot build. Upgrade to use it."
            )
        architecture = self.network.architecture
        if architecture.reads_queries:
            raise InputError(
                "this model attends to its own query points, so its values would change with the "
                "resolution. Measure it with `python -m trainer evaluate`."
            )
        self._parametric = architecture.parametric
        # On a CPU a chunk's activations should stay in cache.
        widest = max(architecture.hidden, architecture.heads * architecture.head_width)
        self.chunk = (1 << 21) // widest if device.type == "cpu" else 1 << 16

    def read_geometry(self, source: str | Path, **choices: Any) -> Shape:
        """A file, or a specification such as `cavity:1,0,0`, in the problem's frame.

        A solid also takes `unit`, `body`, `supports` and `load_on`, as in `Choices`.
        """
        return self.design(source, **choices).shape

    def design(
        self, source: str | Path, inputs: Mapping[str, object] | None = None, **choices: Any
    ) -> Design:
        """That shape with its inputs, as a study starts from it."""
        return read_design(self.problem, str(source), inputs, Choices(**choices))

    @cached_property
    def examples(self) -> dict[str, Shape]:
        """The training shapes that the checkpoint of an imported problem holds."""
        stored, shapes = self.checkpoint.examples, problems.shapes(self.problem)
        return {name: shapes.from_arrays(arrays) for name, arrays in stored.items()}

    def nearest(self, shape: Shape, count: int = 3) -> list[Neighbour]:
        """The training shapes most like this one, the nearest first, if the model keeps any."""
        atlas = self.checkpoint.atlas
        return atlas.nearest(likeness(shape, atlas.probes), count) if atlas else []

    def predict(
        self,
        shape: Shape,
        inputs: Mapping[str, object] | None = None,
        points: ArrayLike | Grid | None = None,
    ) -> Result:
        """The fields at `points` (n, dimension), or else on a grid over the shape."""
        return self.encode(shape, inputs).at(points)

    def solve(self, shape: Shape, inputs: Mapping[str, object] | None = None) -> Answer:
        """The reference solver's answer, from a process that ends with the solve."""
        checked = self.problem.checked_inputs(inputs, shape.axes)
        with SolverProcess(self.problem) as solver:
            return solved(self.problem, shape, checked, solver)

    def encode(
        self, shape: Shape, inputs: Mapping[str, object] | None = None, near: Answer | None = None
    ) -> Answer:
        """Do all the work that does not depend on the points.

        Starting from the answer for a `near` design is quicker, but the values then depend a little
        on that design, which suits only a preview.
        """
        given, envelope = self.problem.without_envelope(inputs)
        checked = self.problem.checked_inputs(given, shape.axes)
        measures = self._code.measures(shape)
        # The matrices are small, and idle threads would spin on the cores that queries need.
        with one_thread():
            scene = scene_for(self.checkpoint, shape, checked, near and near.scene)
            reader, estimate, verdict = self.reader(scene), None, None

            def read(points: Floats) -> Reading:
                places = scene.place(points)
                return reader(places, scene.at(places))

            if calibration := self.checkpoint.calibration:
                (clues,), (verdict,) = self._judged(_evidence(scene, measures, reader))
                estimate = calibration.estimate(self.problem, clues, read, scene.to_targets)
                estimate = replace(estimate, draws=partial(self._in_chunks, estimate.draws))
        answer = Answer(
            self.problem,
            shape,
            checked,
            partial(self._in_chunks, lambda points: scene.to_targets(read(points).predicted)),
            self._trust(shape, measures, checked, scene, verdict),
            scene,
            scene.free,
            scene.lacks,
            scene.allowance,
            estimate=estimate,
            nearest=cache(partial(self.nearest, shape)),
        )
        return answer.enveloped() if envelope else answer

    @torch.inference_mode()
    def under_each(
        self, shape: Shape, cases: Sequence[Inputs], points: Floats
    ) -> tuple[Floats, list[Trust]]:
        """The targets (case, point, target) at a few points, and each case's trust.

        The cases pass through the network together, which is quicker than encoding each.
        """
        cloud = self.checkpoint.cloud
        measures, found, trust = self._code.measures(shape), [], []
        step = max(self.chunk // 4 // (len(cloud) + len(points)), 1)
        for some in (cases[start : start + step] for start in range(0, len(cases), step)):
            verdicts: Sequence[Trust | None] = [None] * len(some)
            with one_thread():
                scenes = [scene_for(self.checkpoint, shape, inputs) for inputs in some]
                memories = self._memories(scenes)
                places = np.array([scene.place(points) for scene in scenes])
                reading = probed = self._read_each(scenes, places, memories)
                if self.checkpoint.calibration:
                    probes = np.array([scene.probes for scene in scenes])
                    if not np.array_equal(probes, places):
                        probed = self._read_each(scenes, probes, memories)
                    verdicts = self._judged(Evidence.of(probed, scenes, measures))[1]
            each = zip(scenes, some, reading.predicted, verdicts, strict=True)
            for scene, inputs, values, verdict in each:
                found.append(scene.to_targets(values))
                trust.append(self._trust(shape, measures, inputs, scene, verdict))
        return np.array(found), trust

    def evidence(self, answer: Answer) -> tuple[Evidence, bool]:
        """What an estimate of its error starts from, and whether trust is low whatever that is."""
        scene, measures = answer.scene, self._code.measures(answer.shape)
        assert isinstance(scene, Scene)
        trust = self._trust(answer.shape, measures, answer.inputs, scene, Trust("high", ()))
        return _evidence(scene, measures, self.reader(scene)), trust.level == "low"

    @torch.inference_mode()
    def reader(self, scene: Scene) -> Reader:
        query = fold(self.network, self._memories([scene]))

        @torch.inference_mode()
        def read(places: Floats, queries: Queries) -> Reading:
            outputs = query(self._tensor(places), queries.features.to(self.device))
            return self._reading(queries, outputs)

        return read

    def _read_each(
        self, scenes: Sequence[Scene], places: Floats, memories: list[Memory]
    ) -> Reading:
        each = (scene.at(at) for scene, at in zip(scenes, places, strict=True))
        queries = Queries(*map(torch.stack, zip(*each, strict=True)))
        asked = self._tensor(places), queries.features.to(self.device)
        return self._reading(queries, self.network.query(*asked, memories))

    def _reading(self, queries: Queries, outputs: torch.Tensor) -> Reading:
        outputs, mixing = outputs.cpu(), self.network.signature.mixing
        predicted = corrected(queries.prior, queries.gain, outputs, mixing)
        return Reading(*(tensor.numpy() for tensor in (*queries, outputs, predicted)))

    def _judged(self, evidence: Evidence) -> tuple[Floats, list[Trust]]:
        calibration, novelty = self.checkpoint.calibration, self.checkpoint.novelty
        assert calibration and novelty
        clues = clues_of(self.problem, novelty, evidence, calibration.head(evidence.reading))
        return clues, calibration.verdicts(novelty, clues, evidence.traits)

    def _trust(
        self,
        shape: Shape,
        measures: Mapping[str, float],
        inputs: Inputs,
        scene: Scene,
        verdict: Trust | None,
    ) -> Trust:
        doubt = Trust("low", shape.flaws) if shape.flaws else scene.doubt
        if self._parametric and not parameters_of(self.problem, shape).describe:
            doubt = Trust("low", ("A DeepONet's shape parameters cannot describe this shape.",))
        conditions, labels = self.problem.with_aliases(inputs), self._code.MEASURE_LABELS
        return assess(self.checkpoint.ranges, conditions, measures, labels, doubt, verdict)

    def _memories(self, scenes: Sequence[Scene]) -> list[Memory]:
        inside = torch.from_numpy(np.array([s.cloud_inside for s in scenes])).to(self.device)
        features = torch.stack([scene.cloud_features for scene in scenes]).to(self.device)
        places = self._tensor(np.array([scene.cloud_points for scene in scenes]))
        cloud = Points(places, features, torch.ones_like(inside))
        branches = zip(*(scene.branch for scene in scenes), strict=True)
        inputs = [self._tensor(np.array(values)) for values in branches]
        return self.network.encode(cloud, cloud._replace(real=inside), inputs)

    def _in_chunks(self, sampler: Sampler, points: Floats) -> Floats:
        """A thread for each chunk is quicker than torch's threads within one, and does not stall
        when another program takes a core."""
        workers = min(torch.get_num_threads(), _MOST_WORKERS, len(points) // _WORTH_A_THREAD + 1)
        chunks = np.array_split(points, workers * -(-len(points) // (workers * self.chunk)))
        with ThreadPoolExecutor(workers, initializer=one_thread, initargs=("openmp",)) as pool:
            return np.concatenate(list(pool.map(sampler, chunks)), axis=-2)

    def _tensor(self, values: Floats) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)


def scene_for(model: Checkpoint, shape: Shape, inputs: Inputs, near: object = None) -> Scene:
    """A design as that model sees it. `near` is a like scene to start from."""
    features = problems.features(model.problem).FEATURE_SETS[model.features]
    scene = features.scene(shape, inputs, model.cloud, near)
    if model.network.architecture.parametric:
        scene.branch = [*scene.branch, parameters_of(model.problem, shape).values]
    return scene


def _evidence(scene: Scene, measures: Mapping[str, float], reader: Reader) -> Evidence:
    reading = reader(probes := scene.probes, scene.at(probes))
    return Evidence.of(Reading(*(values[None] for values in reading)), [scene], measures)
