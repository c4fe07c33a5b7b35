// The board's layers, as large as fits in the window, and zoomed from there.

import { Board } from "./board.js";
import { button, h, keepChildren } from "./dom.js";

// Lengths are in pixels.
const GAP = 8; // between layers
const CAPTION = 20; // the height of a layer's title
const SMALLEST_ROOM = 260; // the least height for the board
const BELOW = 64; // kept free for the legend
const LARGEST_SCALE = 1.9; // without zooming

export class Stage {
  #boards = [];
  #zoom = 1;
  #layers = h("div.layers");
  #out = button("−", () => this.#zoomBy(1 / 1.6));
  #in = button("+", () => this.#zoomBy(1.6));
  zoomButtons = h("div.row", {}, this.#out, this.#in);
  element = h("div.stage", {}, this.#layers);
  drags = false;

  constructor(act) {
    this.act = act;
    this.#out.ariaLabel = "Zoom out";
    this.#in.ariaLabel = "Zoom in";
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.element);
  }

  show(boards) {
    this.#boards = boards.map((_, index) => this.#boards[index] ?? new Board(this));
    boards.forEach((board, index) => this.#boards[index].show(board, boards.length > 1));
    keepChildren(
      this.#layers,
      this.#boards.map((board) => board.element),
    );
    this.element.hidden = this.zoomButtons.hidden = !boards.length;
    this.#fit();
  }

  preview(cell) {
    for (const board of this.#boards) board.preview(cell?.[5] ?? []);
  }

  showPending(positions) {
    for (const board of this.#boards) board.showPending(positions);
  }

  revealNews() {
    for (const board of this.#boards) board.revealNews();
  }

  // About the middle of what is in sight.
  #zoomBy(factor) {
    const stage = this.element;
    const [x, y] = [stage.scrollLeft + stage.clientWidth / 2, stage.scrollTop + stage.clientHeight / 2];
    const across = x / stage.scrollWidth;
    const down = y / stage.scrollHeight;
    this.#zoom = Math.max(1, this.#zoom * factor);
    this.#fit();
    stage.scrollTo(
      across * stage.scrollWidth - stage.clientWidth / 2,
      down * stage.scrollHeight - stage.clientHeight / 2,
    );
  }

  // Of all ways to set the layers in rows, the one in which they are largest.
  #fit() {
    if (!this.#boards.length || !this.element.isConnected) return;
    const { width, height } = this.#boards[0];
    const count = this.#boards.length;
    // The panel may be stuck to the window as the page scrolls, so its place is taken from what holds it.
    const [own, panel, editor] = [".stage", ".main", ".editor"].map(
      (name) => this.element.closest(name).getBoundingClientRect().top,
    );
    const above = own - panel + editor + scrollY;
    const room = Math.max(SMALLEST_ROOM, document.documentElement.clientHeight - above - BELOW);
    const ways = this.#boards.map((_, index) => {
      const columns = index + 1;
      const rows = Math.ceil(count / (index + 1));
      const caption = count > 1 ? CAPTION : 0;
      const wide = this.element.offsetWidth / columns - GAP;
      const tall = room / rows - GAP - caption;
      const factor = Math.max(0.02, Math.min(LARGEST_SCALE, wide / width, tall / height));
      return { columns, factor, tall: rows * (factor * height + GAP + caption) };
    });
    const { columns, factor, tall } = ways.reduce((best, way) => (way.factor >= best.factor ? way : best));
    this.#layers.style.gridTemplateColumns = `repeat(${columns}, max-content)`;
    this.element.style.height = `${Math.ceil(this.#zoom > 1 ? room : tall)}px`;
    for (const board of this.#boards) board.scale(factor * this.#zoom);
    this.#out.disabled = this.#zoom === 1;
    this.#in.disabled = factor * this.#zoom > 1.5 * LARGEST_SCALE;
  }
}
