"""Meshes and curves, as numpy arrays."""
