"""Boundary files: their polygons, their true area and their attributes."""
