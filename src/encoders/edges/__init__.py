"""The model of an edge-matching puzzle."""
