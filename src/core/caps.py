"""Every limit on size. Input past one is refused before memory is taken for it."""

from .errors import InputError, quoted

FILE_BYTES = 128 << 20
"""A pasted grid. A `.jsonl` file is read a line at a time, and may be of any length."""
DOCUMENT_BYTES = 32 << 20
"""A file in any other format, one line of JSON Lines, and a zipped file once unzipped."""
NESTING = 32
"""Levels of lists, tables or XML elements."""
LIGHTS = 1 << 27
"""Cells of a flip board."""
LINKS = 1 << 27
"""Pairs of a button and a light that it changes, when they have to be listed."""
STATES = 1 << 62
"""States of a light, and the value of a counter."""
TOTAL_COST = 1 << 60
"""The sum of a problem's costs."""
GAME_ID_CELLS = 1 << 13
"""Cells of a game in Tatham's format, whose ID grows with their square."""
GROWN_CELLS = 120_000
"""Cells of all tries at Tatham's random shapes together."""
CELLS = 1 << 20
"""Cells of a tiling's box, or of a board of coins."""
PIECES = 1 << 14
"""Entries in a tiling's list of pieces."""
PIECE_LENGTH = 1 << 16
"""Cells from one end of a piece to the other."""
PIECE_COST = 1 << 32
"""The cost of one piece."""
PLACEMENT_CELLS = 1 << 26
"""Cells of all the placements of a tiling together."""
MATCHED_TILES = 1024
"""Tiles of an edge-matching puzzle."""
CODE_COLUMNS = 1 << 20
"""Columns, and rows, of a code's matrix."""
CODE_ONES = 1 << 23
"""Ones in a code's matrix."""
STRATEGY_COINS = 20
"""Coins of a strategy, which lists a color for each of 2^coins boards."""
MATRIX_BYTES = 1 << 30
"""One dense matrix of an elimination."""
MEMO_BYTES = 1 << 30
"""The remembered states of one search, over all its threads. A count stays exact when they fill it."""
CLAUSES = 1 << 24
"""Clauses of a SAT encoding; and variables, for it or for CP-SAT."""
TRACE_STEPS = 10_000
"""Steps of a traced search."""
COLORS = 255
"""Colors of a tiling."""
XML_ELEMENTS = 200_000
"""Elements of a BurrTools file, without its saved solutions."""
XML_PIECE_CELLS = 1 << 22
"""Cells of the boxes of a BurrTools problem's pieces together."""
SWEPT_SIZES = 40_000
"""Sizes of one sweep of `analyze`."""
INVERTED_LIGHTS = 1024
"""Lights of a game whose inverse is asked for."""
CHASED_COLUMNS = 200
"""Columns of a game whose chasing table is asked for."""
WORST_CASE_BOARDS = 1 << 28
"""Solvable boards of a game whose worst case is found from a table."""
GENERATED_CELLS = 1 << 20
"""Cells of a generated board of lights or coins, and its presses."""
UNIQUE_CELLS = 150
"""Cells of a generated tiling that must have one solution."""
DEALT_PUZZLES = 100_000
"""Puzzles of one pack."""
DEALT_IMAGES = 1 << 24
"""Lights of a game that a pack is generated for, times its symmetries."""
MADE_CELLS = 20_000
"""Cells of the pieces and the tray that are cut or printed."""
SAMPLES = 1_000_000
"""Random solutions of one problem."""
WORKERS = 1024
"""Threads of one task."""


def enforce(amount: int, cap: int, what: str, place: str | None = None) -> None:
    """Raises `InputError` if the amount is above the cap. `what` names what was counted, in the plural."""
    if amount > cap:
        shown = f"{amount:,}" if amount.bit_length() <= 128 else quoted(amount)
        raise InputError(f"too large: {shown} {what}, and the limit is {cap:,}", place, code="too-large")
