"""Scenes as SVG and PNG, and the wording and framing that every kind's text and drawing share."""
