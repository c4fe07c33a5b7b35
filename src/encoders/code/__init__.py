"""Codes as parity equations."""
