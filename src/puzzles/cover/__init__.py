"""Exact covers."""
