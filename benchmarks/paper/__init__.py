"""The studies of the ArGEnT paper (arXiv 2602.11626), at any budget and on any data."""
