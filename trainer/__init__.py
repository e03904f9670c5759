"""Headless data generation and training: `python -m trainer`."""
