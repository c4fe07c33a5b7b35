"""Scenes as SVG, PNG, PDF and GIF, and the wording and layout that the text and drawings of all kinds share."""
