"""Flip games on the surface of a cube."""

from itertools import product
from math import dist

import networkx as nx
import numpy as np
import pytest

import xomino
from xomino import Flip, InputError
from xomino.puzzles.flip.nets import folded_neighbors

CROSS = "_1__/1111/_1__"


def surface(side):
    """The graph of a cube's squares, from their centers in space."""
    inner = range(1 - side, side, 2)
    centers = [
        tuple(np.roll((end, a, b), axis))
        for axis in range(3)
        for end in (-side, side)
        for a, b in product(inner, inner)
    ]
    return nx.Graph((p, q) for p, q in product(centers, centers) if 0 < dist(p, q) <= 2 and np.add(p, q).any())


def scaled(picture, side):
    return np.kron([[mark == "1" for mark in row] for row in picture.split("/")], np.ones((side, side), bool))


@pytest.mark.parametrize("net", [CROSS, "111__/__111", "11__/_11_/__11", "1__/111/_1_/_1_"])
@pytest.mark.parametrize("side", [1, 2, 3])
def test_a_net_folds_into_the_surface(net, side):
    assert nx.is_isomorphic(nx.Graph(folded_neighbors(scaled(net, side)).T.tolist()), surface(side))


def test_eleven_hexominoes_fold():
    folding = 0
    for piece in xomino.Tiling(size=(6, 6), pieces="hexominoes").layout.pieces:
        board = np.full((6, 6), "_")
        board[tuple(zip(*piece.cells, strict=True))] = "1"
        try:
            Flip(board=list(map("".join, board)), fold=True)
        except InputError:
            continue
        folding += 1
    assert folding == 11


def test_the_game_is_that_of_the_graph():
    folded, graph = xomino.load("problems/flip/cube-surface.toml"), Flip(edges=surface(3))
    assert xomino.solve(folded).objective == xomino.solve(graph).objective
    assert xomino.count(folded).count == xomino.count(graph).count


@pytest.mark.parametrize(
    "fields",
    [{"board": "11/11"}, {"wrap": True}, {"rule": "king"}, {"rules": "apart"}, {"pieces": [{"shape": "##"}]}],
)
def test_what_cannot_be_folded_is_refused(fields):
    with pytest.raises(InputError, match=r"cube|folded"):
        Flip(**{"board": CROSS, "fold": True} | fields)
