from argent.geometry.outline import Outline
from argent.problems.cavity import families
from_arrays = Outline.from_arrays
FAMILIES = {"paper": (families.paper, 0.3), "drawn": (families.drawn, 0.7)}
