// One layer of a board: the service's picture, and over it the cell in focus, the stroke under way, and the
// strokes that the service has yet to answer.
// A cell is [position, x, y, the index of its outline, its words, the positions that a click would cover].

import { h, setText, speak } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SAMPLE_PIXELS = 3; // between the points of a drag that are looked at
const pen = h("canvas").getContext("2d"); // only to test whether an outline holds a point

function path(kind) {
  const element = document.createElementNS(SVG, "path");
  element.classList.add(kind);
  return element;
}

// The item with the lowest finite measure, or null.
function least(items, measure) {
  let best = null;
  let lowest = Infinity;
  for (const item of items) {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

// Along the line from one place of the pointer to the next, since a fast drag reports few.
function* pointsBetween(from, to) {
  const right = to.clientX - from.clientX;
  const down = to.clientY - from.clientY;
  const count = Math.max(1, Math.ceil(Math.hypot(right, down) / SAMPLE_PIXELS));
  for (let step = 1; step <= count; step++)
    yield { clientX: from.clientX + (right * step) / count, clientY: from.clientY + (down * step) / count };
}

export class Board {
  #board = { cells: [] };
  #before = { cells: [] };
  #stroke = null;
  #pointer = null; // where the stroke was last seen
  #focus = 0;
  #isTouch = false;
  #stage;
  #marks = { pending: path("pending"), stroke: path("stroke"), reach: path("reach"), focus: path("focus") };
  #caption = h("figcaption");
  #surface = h("div.surface", {
    onpointerdown: (event) => this.#begin(event),
    onpointermove: (event) => this.#move(event),
    onpointerup: () => this.#end(),
    onpointercancel: () => this.#end(),
    onpointerleave: () => this.#stage.preview(null),
    onclick: (event) => this.#tap(event),
    onkeydown: (event) => this.#key(event),
  });
  element = h("figure", {}, this.#caption, this.#surface);

  // The stage has `drags`, `act(positions)` and `preview(cell)`.
  constructor(stage) {
    this.#stage = stage;
  }

  show(board, hasCaption) {
    if (board === this.#board) return;
    this.#before = this.#board;
    if (board.svg !== this.#board.svg) {
      const svg = new DOMParser().parseFromString(board.svg, "image/svg+xml").documentElement;
      svg.append(...Object.values(this.#marks));
      svg.setAttribute("aria-hidden", board.cells.length > 0);
      this.#surface.replaceChildren(svg);
      [this.width, this.height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
    }
    this.#board = board;
    this.#focus = Math.min(this.#focus, Math.max(0, board.cells.length - 1));
    const isLive = board.cells.length > 0;
    Object.assign(this.#surface, { tabIndex: isLive ? 0 : -1, role: isLive ? "application" : "img" });
    this.#surface.ariaLabel = isLive ? `${board.title}. The arrow keys move, and Space acts.` : board.title;
    setText(this.#caption, hasCaption ? board.title : "");
    this.#mark("stroke", this.#stroke ?? []);
    this.#mark("focus", board.cells.slice(this.#focus, this.#focus + 1));
    this.preview([]);
  }

  scale(factor) {
    this.#surface.style.width = `${Math.floor(this.width * factor)}px`;
  }

  preview(positions) {
    this.#mark("reach", this.#cellsAt(positions));
  }

  // Each position is marked with all that a click on it covers.
  showPending(positions) {
    const covered = this.#cellsAt(positions).flatMap((cell) => cell[5]);
    this.#mark("pending", this.#cellsAt([...positions, ...covered]));
  }

  // Scrolls to the cell whose words grew most with the last view. After a hint, that is the cell that it marks.
  revealNews() {
    const said = new Map(this.#before.cells.map((cell) => [String(cell[0]), cell[4]]));
    const changed = this.#board.cells.filter((cell) => said.get(String(cell[0])) !== cell[4]);
    const cell = least(changed, (each) => (said.get(String(each[0]))?.length ?? 0) - each[4].length);
    if (!cell) return;
    this.#mark("reach", [cell]);
    this.#marks.reach.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.preview([]);
  }

  #cellsAt(positions) {
    const wanted = new Set(positions.map(String));
    return wanted.size ? this.#board.cells.filter(([position]) => wanted.has(String(position))) : [];
  }

  #mark(kind, cells) {
    const outline = ([, x, y, index]) => this.#board.outlines[index].map(([right, down]) => `${x + right} ${y + down}`);
    this.#marks[kind].setAttribute("d", cells.map((cell) => `M${outline(cell).join("L")}Z`).join(""));
  }

  #cellAt({ clientX, clientY }) {
    const box = this.#surface.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map((length) => (length * this.width) / box.width);
    const nearest = least(this.#board.cells, (cell) => (cell[1] - x) ** 2 + (cell[2] - y) ** 2);
    const outline = nearest && new Path2D(`M${this.#board.outlines[nearest[3]].join("L")}Z`);
    return outline && pen.isPointInPath(outline, x - nearest[1], y - nearest[2]) ? nearest : null;
  }

  // A finger only taps, so that a swipe scrolls. A mouse or a pen drags.
  #begin(event) {
    this.#isTouch = event.pointerType === "touch";
    if (this.#isTouch || event.button) return;
    this.#surface.setPointerCapture(event.pointerId);
    this.#stroke = [];
    this.#pointer = event;
    this.#move(event);
  }

  #move(event) {
    if (event.pointerType === "touch") return;
    const cell = this.#cellAt(event);
    this.#surface.title = cell?.[4] ?? ""; // zoomed in, the numbers of the rows and columns may be out of sight
    if (!this.#stroke) return this.#stage.preview(cell);
    for (const point of pointsBetween(this.#pointer, event)) this.#extend(point);
    this.#pointer = event;
    this.#mark("stroke", this.#stroke);
  }

  #extend(point) {
    if (this.#stroke.length && !this.#stage.drags) return;
    const cell = this.#cellAt(point);
    if (cell && !this.#stroke.some(([position]) => String(position) === String(cell[0]))) this.#stroke.push(cell);
  }

  #end() {
    const stroke = this.#stroke;
    this.#stroke = null;
    this.#mark("stroke", []);
    if (stroke?.length) this.#stage.act(stroke.map(([position]) => position));
  }

  #tap(event) {
    const cell = this.#isTouch && this.#cellAt(event);
    if (cell) this.#stage.act([cell[0]]);
  }

  async #key(event) {
    const here = this.#board.cells[this.#focus];
    if (!here || !(event.key in ARROWS || [" ", "Enter"].includes(event.key))) return;
    event.preventDefault();
    if (event.key in ARROWS) this.#step(here, ARROWS[event.key]);
    else await this.#stage.act([here[0]]);
    speak(this.#board.cells[this.#focus]?.[4] ?? "");
  }

  // To the nearest cell that lies mostly that way.
  #step([, x, y], [right, down]) {
    const { cells } = this.#board;
    const bias = right ? 1.01 : 0.99; // of two as near, as among sticks: along the row, or else to the very next row
    const next = least(cells, (cell) => {
      const along = (cell[1] - x) * right + (cell[2] - y) * down;
      const aside = (cell[1] - x) * down - (cell[2] - y) * right;
      return along > Math.abs(aside) / 1.5 + 1 ? along + Math.abs(aside) * bias : Infinity;
    });
    if (!next) return;
    this.#focus = cells.indexOf(next);
    this.#mark("focus", [next]);
    this.#marks.focus.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#stage.preview(next);
  }
}
