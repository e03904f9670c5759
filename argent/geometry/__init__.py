"""Shapes, their distances and their files."""
