"""Backends against each other."""
