"""A cover with `Contacts` as plain covers: without those rows, or with some of the steps decided."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product

import numpy as np

from ....model import Array, Contacts, Covering, Hints, Model, Rows

_MOST_REMEMBERED = 1 << 12  # options, whose steps are kept as bit sets


class Cases:
    """The plain covers that stand for a model with `Contacts`.

    The steps of all the demands are numbered together, and `demands` has the numbers of each one's steps that can be
    contacts. `relaxed` is the cover alone. The first variables of every cover here are the model's options.
    """

    def __init__(self, model: Model) -> None:
        contacts, cover = model.linear, model.cover
        assert isinstance(contacts, Contacts)
        assert cover is not None
        self._steps = steps = sum(contacts.steps)
        self.options = options = np.arange(model.variables - steps)
        self._cover = replace(cover, options=cover.options.select(options))
        costs = None if model.costs is None else model.costs[options]
        relaxed = Model(model.upper[options], cover=self._cover, costs=costs, offset=model.offset, hints=model.hints)
        self.relaxed = relaxed if model.symmetries is None else relaxed.with_symmetries(model.symmetries)

        # Row i is the first side of step i, and row steps + i its second side.
        side_rows = contacts.side_rows()
        self._sides = contacts.rows.select(side_rows).only(options)
        self._is_given = contacts.lower[side_rows] < 0
        can_be_met = (self._sides.sizes > 0) | self._is_given
        is_possible = can_be_met[:steps] & can_be_met[steps:]
        ranges = list(pairwise(np.cumsum([0, *contacts.steps]).tolist()))
        self.demands = [first + np.flatnonzero(is_possible[first:end]) for first, end in ranges]

        self._demand_bits = [(1 << end) - (1 << first) for first, end in ranges]
        self._given_bits = _bits(np.flatnonzero(self._is_given))
        self._sides_of = sides_of = self._sides.transposed()
        self._involved = set(np.flatnonzero(sides_of.sizes).tolist())
        self._bits_of = lru_cache(_MOST_REMEMBERED)(lambda option: _bits(sides_of[option]))

    def accepts(self, chosen: Iterable[int]) -> bool:
        """Whether these options make a contact for every demand."""
        sides = self._given_bits
        for option in self._involved.intersection(chosen):
            sides |= self._bits_of(option)
        contacts = sides & (sides >> self._steps)
        return all(map(contacts.__and__, self._demand_bits))

    def values(self, chosen: Iterable[int]) -> Array:
        """The model's variables, helpers included, for a solution with these options."""
        taken = np.fromiter(chosen, np.int64)
        is_met = self._is_given.copy()
        is_met[self._sides_of.select(taken).columns] = True
        values = np.zeros(len(self.options) + self._steps, np.uint8)
        values[taken] = 1
        values[len(self.options) :] = is_met.reshape(2, self._steps).all(axis=0)
        return values

    def chosen(self, values: Array) -> list[int]:
        """The model's options in a solution of one of these covers."""
        return list(np.flatnonzero(values[: len(self.options)]).tolist())

    def choices(self) -> Iterator[tuple[int, ...]]:
        """Each way to choose one step of every demand."""
        return product(*(steps.tolist() for steps in self.demands))

    def with_contacts(self, choice: tuple[int, ...]) -> Model:
        """The cover in which these steps are contacts."""
        sides = np.array([*choice, *(self._steps + step for step in choice)], np.int64)
        needed = self._sides.select(sides[~self._is_given[sides]])
        cover, once = self._cover, np.ones(needed.height, np.int64)
        options = cover.options.beside(needed.transposed())
        return replace(
            self.relaxed, cover=Covering(options, np.append(cover.lower, once), np.append(cover.upper, once))
        )

    def with_first_contacts(self, choice: tuple[int, ...]) -> Model | None:
        """The cover in which each of these steps is its demand's first contact. No two choices share a solution."""
        earlier = [steps[steps < step] for steps, step in zip(self.demands, choice, strict=True)]
        return self.without_contacts(self.with_contacts(choice), np.concatenate(earlier))

    def without_contacts(self, model: Model, steps: Array) -> Model | None:
        """One of these covers, with no contact at any of the steps. None if one of those is a contact from the start.

        Each step becomes a cell, which one of its two sides may cover. Otherwise a filler does: a new option with just
        that cell. The frontier count forgets a cell once it has passed it, while it has room for few other items.
        """
        cover, cells = model.cover, model.hints.cells
        assert cover is not None
        given = self._is_given.reshape(2, self._steps)[:, steps].sum(axis=0)
        if (given == 2).any():
            return None
        if not len(steps):
            return model
        sides = self._sides.select(np.concatenate([steps, self._steps + steps]))
        step_of, option_of = sides.row_of_entries() % len(steps), sides.columns
        count, width = len(self.options), len(cover.lower)

        # An option that makes a contact on its own gets an item that may not be covered.
        pairs, times = np.unique(step_of * count + option_of, return_counts=True)
        step_of, option_of = np.divmod(pairs, count)
        is_barred = times + given[step_of] > 1
        barred = np.unique(option_of[is_barred])
        step_of, option_of = step_of[~is_barred], option_of[~is_barred]

        # A step's cell follows the first cell of each of its options, so that the filler is the last to be tried.
        first_cells = np.minimum.reduceat(cover.options.columns, cover.options.starts[:-1])
        follows = np.zeros(len(steps), np.int64)
        np.maximum.at(follows, step_of, first_cells[option_of])
        order = np.argsort(np.concatenate([np.arange(width), follows, [width]]), kind="stable")

        fillers = np.arange(len(steps))
        rows = np.concatenate([cover.options.row_of_entries(), option_of, count + fillers, barred])
        items = [cover.options.columns, width + step_of, width + fillers, np.full(len(barred), width + len(steps))]
        options = Rows.of_entries(rows, np.argsort(order)[np.concatenate(items)], (count + len(steps), len(order)))
        added = np.append(np.ones(len(steps), np.int64), 0)
        return Model(
            np.ones(options.height, np.int64),
            cover=Covering(options, np.append(cover.lower, added)[order], np.append(cover.upper, added)[order]),
            costs=None if model.costs is None else np.pad(model.costs, (0, len(steps))),
            offset=model.offset,
            hints=Hints(cells=cells + len(steps)),
        )


def _bits(numbers: Array) -> int:
    return sum(1 << number for number in numbers.tolist())
