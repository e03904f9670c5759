"""A trained model: encode a design once, then ask for its fields anywhere."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from argent import problems
from argent.answer import Answer, Result
from argent.arrays import Floats, Sampler
from argent.checkpoint import Checkpoint
from argent.errors import InputError
from argent.geometry.shape import Choices, Shape
from argent.grid import Grid
from argent.nn import Points
from argent.nn.folded import fold
from argent.nn.mixing import corrected
from argent.problems.scene import Scene
from argent.threads import one_thread
from argent.trust import Trust, assess

_WORTH_A_THREAD = 1500  # points
_MOST_WORKERS = 8  # more would wait for Python's lock


class Surrogate:
    """`chunk` is how many points pass through the network at once. It changes no value."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.checkpoint, self.problem, self.device = checkpoint, checkpoint.problem, device
        self.network = checkpoint.network.to(device).requires_grad_(False)
        self._code = problems.features(self.problem.name)
        if checkpoint.features not in self._code.FEATURE_SETS:
            raise InputError(
                f"the model was trained on {checkpoint.features!r} features, which this release "
                "cannot build. Upgrade to use it."
            )
        architecture = self.network.architecture
        if architecture.context == "queries" and architecture.trunk != "cross":
            raise InputError(
                "this model attends to its own query points, so its values would change with the "
                "resolution. Measure it with `python -m trainer evaluate`."
            )
        # On a CPU a chunk's activations should stay in cache.
        widest = max(architecture.hidden, architecture.heads * architecture.head_width)
        self.chunk = (1 << 21) // widest if device.type == "cpu" else 1 << 16

    def read_geometry(self, source: str | Path, **choices: Any) -> Shape:
        """A file, or a specification such as `cavity:1,0,0`, in the problem's frame.

        A solid also takes `unit`, `body`, `supports` and `load_on`, as in `Choices`.
        """
        return problems.shapes(self.problem.name).read(str(source), Choices(**choices))

    def predict(
        self,
        shape: Shape,
        inputs: Mapping[str, object] | None = None,
        points: ArrayLike | Grid | None = None,
    ) -> Result:
        """The fields at `points` (n, dimension), or else on a grid over the shape."""
        return self.encode(shape, inputs).at(points)

    def encode(
        self, shape: Shape, inputs: Mapping[str, object] | None = None, near: Answer | None = None
    ) -> Answer:
        """Do all the work that does not depend on the points.

        Starting from the answer for a `near` design is quicker, but the values then depend a little
        on that design, which suits only a preview.
        """
        given, envelope = self.problem.without_envelope(inputs)
        checked = self.problem.checked_inputs(given, shape.axes)
        features = self._code.FEATURE_SETS[self.checkpoint.features]
        # The matrices are small, and idle threads would spin on the cores that queries need.
        with one_thread():
            scene = features.scene(shape, checked, self.checkpoint.cloud, near and near.scene)
            in_chunk = self._sampler(scene)
        measures, labels = self._code.measures(shape), self._code.MEASURE_LABELS
        doubt = Trust("low", shape.flaws) if shape.flaws else scene.doubt
        trust = assess(self.checkpoint.ranges, checked, measures, labels, doubt)
        targets = partial(self._in_chunks, in_chunk)
        answer = Answer(
            self.problem,
            shape,
            checked,
            targets,
            trust,
            scene,
            scene.free,
            scene.lacks,
            scene.allowance,
        )
        return answer.enveloped() if envelope else answer

    @torch.inference_mode()
    def _sampler(self, scene: Scene) -> Sampler:
        inside = torch.from_numpy(scene.cloud_inside)[None].to(self.device)
        features = scene.cloud_features[None].to(self.device)
        cloud = Points(self._tensor(scene.cloud_points)[None], features, torch.ones_like(inside))
        branch = [self._tensor(values)[None] for values in scene.branch]
        query = fold(self.network, self.network.encode(cloud, cloud._replace(real=inside), branch))

        @torch.inference_mode()
        def targets(points: Floats) -> Floats:
            places = scene.place(points)
            features, prior, gain = scene.at(places)
            outputs = query(self._tensor(places), features.to(self.device)).cpu()
            mixing = self.network.signature.mixing
            return scene.to_targets(corrected(prior, gain, outputs, mixing).numpy())

        return targets

    def _in_chunks(self, sampler: Sampler, points: Floats) -> Floats:
        """A thread for each chunk is quicker than torch's threads within one, and does not stall
        when another program takes a core."""
        workers = min(torch.get_num_threads(), _MOST_WORKERS, len(points) // _WORTH_A_THREAD + 1)
        chunks = np.array_split(points, workers * -(-len(points) // (workers * self.chunk)))
        with ThreadPoolExecutor(workers, initializer=one_thread, initargs=("openmp",)) as pool:
            return np.concatenate(list(pool.map(sampler, chunks)))

    def _tensor(self, values: Floats) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)
