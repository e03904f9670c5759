"""The ArGEnT networks (arXiv 2602.11626). This package needs torch alone."""

from argent.nn.config import PRESETS, Architecture, Signature
from argent.nn.network import Network
from argent.nn.trunk import Points

__all__ = ["PRESETS", "Architecture", "Network", "Points", "Signature"]
