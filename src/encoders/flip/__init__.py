"""A flip game as equations."""
