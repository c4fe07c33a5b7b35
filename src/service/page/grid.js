// A grid of cells on a canvas, for the pointer and the keyboard. What a cell looks like is its painter's business.

import { h, speak } from "./dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MARGIN = 2;

export function theme() {
  const style = getComputedStyle(document.documentElement);
  const names = ["card", "ink", "faint", "rule", "well", "accent", "good", "bad", "off", "square"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

export class Grid {
  #cursor = 0;
  #frame = 0;
  #showsCursor = false;
  hover = null;

  // `paint(pen, size, colors)` draws it all. With `act(index, isFirst)` it takes input, and `describe(index)` reads a cell out.
  constructor({ rows, columns, size, paint, act, describe, label, drags = () => false }) {
    Object.assign(this, { rows, columns, size, paint, act, describe, drags });
    const [width, height] = [columns, rows].map((cells) => cells * size + 2 * MARGIN);
    this.scale = Math.min(devicePixelRatio || 1, 2) * (size < 24 ? 1 : 1.5);
    this.element = h("canvas", {
      width: width * this.scale,
      height: height * this.scale,
      role: "img",
      "aria-label": label,
    });
    this.element.style.width = `${width}px`;
    this.element.addEventListener("themechange", () => this.redraw());
    if (act) this.#listen(label);
    this.#draw();
  }

  redraw() {
    if (!this.#frame) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#frame = 0;
    const { size, scale } = this;
    const [pen, colors] = [this.element.getContext("2d"), theme()];
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, MARGIN * scale, MARGIN * scale);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round" });
    this.paint(pen, size, colors);
    this.element.classList.toggle("paints", this.drags());
    if (!this.#showsCursor) return;
    for (const [color, width] of [
      [colors.card, 5],
      [colors.accent, 2.5],
    ]) {
      Object.assign(pen, { strokeStyle: color, lineWidth: width });
      pen.strokeRect(
        (this.#cursor % this.columns) * size + 1,
        Math.floor(this.#cursor / this.columns) * size + 1,
        size - 2,
        size - 2,
      );
    }
  }

  #indexAt(event) {
    const box = this.element.getBoundingClientRect();
    const row = Math.floor(((event.clientY - box.top) / box.height) * this.rows);
    const column = Math.floor(((event.clientX - box.left) / box.width) * this.columns);
    return row >= 0 && row < this.rows && column >= 0 && column < this.columns ? row * this.columns + column : null;
  }

  // A quick stroke skips cells between two events, so the line between them is filled in.
  #stroke(from, to) {
    const [rows, columns] = [
      Math.floor(to / this.columns) - Math.floor(from / this.columns),
      (to % this.columns) - (from % this.columns),
    ];
    const steps = Math.max(Math.abs(rows), Math.abs(columns));
    for (let step = 1; step <= steps; step++) {
      this.act(from + Math.round((rows * step) / steps) * this.columns + Math.round((columns * step) / steps), false);
    }
  }

  #listen(label) {
    const canvas = this.element;
    let last = null;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `${label}. The arrow keys move, and Space acts on a cell.`);
    canvas.onpointerdown = (event) => {
      last = this.drags() && event.button === 0 ? this.#indexAt(event) : null;
      if (last !== null) this.act(last, true);
      this.#showsCursor = false;
      this.redraw();
    };
    canvas.onclick = (event) => {
      const index = this.#indexAt(event);
      if (index !== null && !this.drags()) this.act(index, true);
      this.#cursor = index ?? this.#cursor;
      this.redraw();
    };
    canvas.onpointermove = (event) => {
      const index = this.#indexAt(event);
      if (index === this.hover) return;
      if (last !== null && event.buttons && index !== null) this.#stroke(last, index);
      last = last !== null && event.buttons ? (index ?? last) : null;
      this.hover = index;
      this.redraw();
    };
    canvas.onpointerleave = canvas.onblur = () => {
      this.hover = null;
      this.#showsCursor = false;
      this.redraw();
    };
    canvas.onfocus = () => {
      this.#showsCursor = canvas.matches(":focus-visible");
      this.redraw();
    };
    canvas.onkeydown = (event) => this.#onKey(event);
  }

  #onKey(event) {
    const step = STEPS[event.key];
    if (!step && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    const row = Math.min(Math.max(Math.floor(this.#cursor / this.columns) + (step?.[0] ?? 0), 0), this.rows - 1);
    const column = Math.min(Math.max((this.#cursor % this.columns) + (step?.[1] ?? 0), 0), this.columns - 1);
    this.hover = this.#cursor = row * this.columns + column;
    this.#showsCursor = true;
    if (!step) this.act(this.#cursor, true);
    speak(`Row ${row}, column ${column}: ${this.describe(this.#cursor)}`);
    this.redraw();
  }
}

// The side of a cell at which the grid fits a box.
export const fitting = (rows, columns, width, height, most) =>
  Math.max(1, Math.min(most, Math.floor(Math.min(width / columns, height / rows))));
