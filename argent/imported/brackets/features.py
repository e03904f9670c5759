"""An imported bracket's feature sets. Its measures and points are the built-in bracket's."""

from functools import partial

from argent.imported.brackets.scenes import CoarseScene, DistanceScene
from argent.problems.bracket import cell_scene, features, paper_scene
from argent.problems.description import Problem
from argent.problems.scene import FeatureSet


class Features:
    MEASURE_LABELS = features.MEASURE_LABELS
    measures = staticmethod(features.measures)
    cached_points = staticmethod(features.cached_points)

    def __init__(self, problem: Problem) -> None:
        self.FEATURE_SETS = {
            "coarse-1": FeatureSet(partial(CoarseScene, problem), cell_scene.shares, 1),
            "distance-1": FeatureSet(partial(DistanceScene, problem), paper_scene.paper_cloud, 1),
        }


code_for = Features
