"""The page's side in the service. All that the page shows and says is made here, and so is every edit.

The page keeps a `State`. It sends that with what the user did, and gets the next state and its view.
"""

from .requests import ROUTES

__all__ = ["ROUTES"]
