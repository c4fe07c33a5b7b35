"""Flip games: Lights Out, Merlin and their kin."""
