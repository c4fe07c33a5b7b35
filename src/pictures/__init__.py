"""Typed boards, read as arrays."""
