// A flip game being edited and played. The service says what its buttons do; this only applies that.

import { chunks, range } from "./dom.js";

export class FlipGame {
  history = [];

  constructor({ problem, view }) {
    const { board, size, lights, symbols, pressed, goal, expect, locked, ...fields } = problem;
    Object.assign(this, {
      fields,
      lights: [...view.lights],
      goal: view.goal,
      locked: view.locked,
      states: view.states,
      view,
    });
    this.isGrid = view.shape.length === 2;
    this.columns = this.isGrid ? view.shape[1] : Math.min(view.shape[0], 12);
    this.rows = Math.ceil(this.lights.length / this.columns);
    this.hasOwnButtons = !this.isGrid && Boolean(problem.buttons);
  }

  #picture(values) {
    const cells = values.map((value, index) => (this.lights[index] === null ? "_" : (value ?? "?")));
    if (!this.isGrid) return cells;
    return chunks(cells, this.columns).map((row) => (this.states && this.states <= 10 ? row.join("") : row));
  }

  get problem() {
    const locked = this.locked.map((index) =>
      this.isGrid ? [Math.floor(index / this.columns), index % this.columns] : index,
    );
    return {
      ...this.fields,
      [this.isGrid ? "board" : "lights"]: this.#picture(this.lights),
      goal: Array.isArray(this.goal) ? this.#picture(this.goal) : this.goal,
      ...(locked.length ? { locked } : {}),
    };
  }

  // The problem with other settings. What cannot outlive them is left out.
  changed({ rows = this.rows, columns = this.columns, states = this.states, ...fields }) {
    const isResized = rows !== this.rows || columns !== this.columns;
    const keep = (values, filler) =>
      range(rows * columns).map((index) => {
        const [row, column] = [Math.floor(index / columns), index % columns];
        const value = row < this.rows && column < this.columns ? values[row * this.columns + column] : filler;
        return value && states ? value % states : value;
      });
    const next = Object.assign(new FlipGame({ problem: this.fields, view: this.view }), {
      columns,
      states,
      lights: keep(this.lights, 0),
    });
    next.goal = Array.isArray(this.goal) ? keep(this.goal, 0) : this.goal;
    Object.assign(next.fields, { states: states || "unbounded", name: undefined, description: undefined }, fields);
    if (isResized) Object.assign(next, { locked: [] }).fields.costs = undefined;
    if (isResized || fields.rule) next.fields.buttons = undefined;
    return next.problem;
  }

  changes(button) {
    if (this.view.links)
      return this.view.links.filter(([own]) => own === button).map(([, light, amount]) => [light, amount]);
    return this.view.offsets.flatMap(([down, right]) => {
      let [row, column] = [Math.floor(button / this.columns) + down, (button % this.columns) + right];
      if (this.fields.wrap) [row, column] = [row % this.rows, column % this.columns];
      return row >= 0 && row < this.rows && column >= 0 && column < this.columns
        ? [[row * this.columns + column, 1]]
        : [];
    });
  }

  canPress(button) {
    return !this.locked.includes(button) && (this.hasOwnButtons || Number.isInteger(this.lights[button]));
  }

  press(button) {
    this.remember(true);
    for (const [light, amount] of this.changes(button)) {
      if (this.lights[light] !== null) this.lights[light] = (this.lights[light] + amount) % (this.states || Infinity);
    }
  }

  remember(isPress = false) {
    this.history.push({ isPress, lights: [...this.lights], goal: structuredClone(this.goal) });
  }

  undo() {
    const { lights, goal } = this.history.pop() ?? this;
    Object.assign(this, { lights, goal });
  }

  // What a board that is no grid cannot show.
  get inWords() {
    const goal = Array.isArray(this.goal) ? this.goal.map((state) => state ?? "?").join(", ") : this.goal;
    const edges = this.fields.edges?.slice(0, 200).map((edge) => edge.join(this.fields.directed ? "→" : "–"));
    return `The lights count from 0. The goal: ${goal}.${edges ? ` The edges: ${edges.join(", ")}.` : ""}`;
  }

  get presses() {
    return this.history.length - 1 - this.history.findLastIndex((step) => !step.isPress);
  }

  get isWon() {
    const first = this.lights.find((state) => state !== null);
    const wanted = (index) =>
      Array.isArray(this.goal) ? this.goal[index] : { off: 0, on: 1, uniform: first }[this.goal];
    return this.lights.every((state, index) => state === null || state === (wanted(index) ?? state));
  }
}
