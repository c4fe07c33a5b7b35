"""The server's half of the page: it makes every edit, and everything that the page shows and says.

The page keeps a `State`. It sends that with what the user did, and gets the next state and a **view** of it: pictures,
sentences and controls, in JSON.
"""

from .requests import ROUTES

__all__ = ["ROUTES"]
