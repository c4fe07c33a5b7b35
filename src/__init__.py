"""Proved, checked answers to flip games, tilings and exact covers.

>>> import xomino
>>> xomino.solve(xomino.Flip(size=(5, 5))).objective
15
"""

import lazy_loader

__version__ = "0.2.0"

# The public names are those of __init__.pyi. Each is imported when it is first used, so the command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
