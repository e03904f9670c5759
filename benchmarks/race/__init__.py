"""ArGEnT against Transolver and GINO, on the same data, cores and minutes."""
