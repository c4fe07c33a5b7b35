"""Picks a backend, holds it to its limits, checks its answer, and makes the result."""
