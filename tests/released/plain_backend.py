"""The example backend, as the first release's manual gave it."""

from itertools import product

import numpy as np

from xomino.backends import Backend, Bound, Counted, Found, Refuted


class Plain(Backend):
    name = "plain"
    isolated = False  # it checks `stop` often, so it needs no process of its own

    def supports(self, model, task):
        return model.equations is None and model.variables <= 16

    def run(self, model, task, limits, emit):
        cover, costs = model.cover, []
        entries = cover.options.row_of_entries()
        colors = np.zeros_like(entries) if cover.options.values is None else cover.options.values
        for values in map(np.array, product((0, 1), repeat=model.variables)):
            limits.stop.check()
            values = values.astype(int)
            uses = zip(cover.options.columns, colors, entries, strict=True)
            uses = {(item, color, 0 if color else option) for item, color, option in uses if values[option]}
            counts = np.bincount([item for item, _, _ in uses], minlength=len(cover.lower))
            is_valid = (cover.lower <= counts).all() and (counts <= cover.upper).all()
            if is_valid and task.optimum in (None, model.objective(values)):
                costs.append(model.objective(values))
                if task.goal != "count":
                    emit(Found(values))
        if task.goal in ("count", "all"):
            emit(Counted(len(costs)))
        else:
            emit(Bound(min(costs)) if costs else Refuted())
