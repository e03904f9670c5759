"""Solved cases and the data sets that hold them."""
