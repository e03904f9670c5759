"""The entrants for each problem.

Each peer has the size and step that did best on validation shapes in short trials. At the sizes
that their authors publish, which are for hours on a GPU, they do worse in minutes on a CPU.
"""

from benchmarks.race.entrants import Entrant
from benchmarks.race.peers import Size


def _step(cases: int, queries: int, tokens: float = 1.0) -> dict[str, dict[str, float]]:
    return {"training": {"cases": cases, "queries": queries, "tokens": tokens}}


#: One network for all fields, and steps so small that a CPU takes hundreds.
_PAPER = Entrant(
    "ArGEnT", "paper", None, _step(4, 256, 0.1) | {"architecture": {"per_field": False}}
)
_OURS = (Entrant("ArGEnT", "fast"), Entrant("ArGEnT", "fast", brief=False), _PAPER)

LINE_UP = {
    "cavity": (
        *_OURS,
        Entrant("Transolver", "fast", Size(48, 2, 16)),
        Entrant("Transolver", "own", Size(48, 2, 16), _step(4, 256)),
        Entrant("GINO", "fast", Size(32, 2, 12), _step(8, 256)),
        Entrant("GINO", "own", Size(32, 2, 24), _step(2, 256, 0.5)),
    ),
    "bracket": (
        *_OURS,
        Entrant("Transolver", "fast", Size(64, 2, 16)),
        Entrant("Transolver", "own", Size(64, 3, 32), _step(4, 256)),
        Entrant("GINO", "fast", Size(32, 2, 8), _step(4, 256, 0.125)),
        Entrant("GINO", "own", Size(32, 2, 8), _step(2, 512, 0.2)),
    ),
}
