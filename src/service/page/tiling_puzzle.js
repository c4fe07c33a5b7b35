// A tiling being edited. Inside, a position always has a layer; a piece's cell is [layer, row, column, symbol].

import { chunks, range } from "./dom.js";
import { pieceColor } from "./painters.js";

export function normalized(cells) {
  const low = range(3).map((axis) => Math.min(...cells.map((cell) => cell[axis])));
  const moved = cells.map((cell) => [...low.map((least, axis) => cell[axis] - least), cell[3]]);
  return moved.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
}

export const MOTIONS = {
  Turn: ([z, r, c, symbol]) => [z, c, -r, symbol],
  Flip: ([z, r, c, symbol]) => [-z, r, -c, symbol],
  Tilt: ([z, r, c, symbol]) => [r, -z, c, symbol],
};

// The cells in their box: its sides, and a symbol for each position.
export function boxed(cells) {
  const shape = range(3).map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const symbols = Array(shape[0] * shape[1] * shape[2]).fill(".");
  for (const [z, r, c, symbol] of cells) symbols[(z * shape[1] + r) * shape[2] + c] = symbol;
  return { shape, symbols };
}

function picture(symbols, [, rows, columns], isSolid) {
  const lines = chunks(symbols, columns).map((line) => (isSolid && columns === 1 ? line : line.join("")));
  return isSolid ? chunks(lines, rows) : lines;
}

export class TilingPuzzle {
  constructor({ problem, view }) {
    const { board, size, checkered, blocked, pieces, orient, optional, placed = [], expect, ...fields } = problem;
    Object.assign(this, {
      fields,
      cells: [...view.cells],
      optional: new Set(view.optional),
      pieces: structuredClone(view.pieces),
    });
    this.isSolid = view.shape.length === 3;
    this.shape = [1, ...view.shape].slice(-3);
    this.placed = placed.map(({ piece, cells }) => ({ piece: String(piece), cells }));
  }

  indexOf(position) {
    const [z, r, c] = [0, ...position].slice(-3);
    const isInside = [z, r, c].every((value, axis) => value >= 0 && value < this.shape[axis]);
    return isInside ? (z * this.shape[1] + r) * this.shape[2] + c : null;
  }

  positionOf(index) {
    const [, rows, columns] = this.shape;
    return [Math.floor(index / columns / rows), Math.floor(index / columns) % rows, index % columns].slice(
      this.isSolid ? 0 : 1,
    );
  }

  get problem() {
    const pieces = this.pieces.map(({ cells, ...piece }) => {
      const { shape, symbols } = boxed(cells);
      return { ...piece, shape: picture(symbols, shape, shape[0] > 1) };
    });
    const optional = [...this.optional].map((index) => this.positionOf(index));
    const extras = Object.entries({ optional, placed: this.placed }).filter(([, list]) => list.length);
    return {
      ...this.fields,
      board: picture(this.cells, this.shape, this.isSolid),
      pieces,
      ...Object.fromEntries(extras),
    };
  }

  resize(shape) {
    const [, rows, columns] = shape;
    const before = range(shape[0] * rows * columns).map((i) =>
      this.indexOf([Math.floor(i / columns / rows), Math.floor(i / columns) % rows, i % columns]),
    );
    this.cells = before.map((index) => this.cells[index] ?? "#");
    this.optional = new Set(range(before.length).filter((index) => this.optional.has(before[index])));
    if (shape[0] > 1 !== this.isSolid) for (const piece of this.pieces) piece.orient = shape[0] > 1 ? "rotate" : "free";
    Object.assign(this, { shape, isSolid: shape[0] > 1, placed: [] });
  }

  paint(index, symbol) {
    this.placed = this.placed.filter(({ cells }) => !cells.some((cell) => this.indexOf(cell) === index));
    if (symbol === "?") this.optional.add(index);
    else this.optional.delete(index);
    if (symbol !== "?" || this.cells[index] === ".") this.cells[index] = symbol === "?" ? "#" : symbol;
  }

  // For each cell, how the piece on it looks. A piece keeps its color; its further copies take new ones.
  owners(placements) {
    const [owners, seen] = [[], new Set()];
    let extra = this.pieces.length;
    for (const { piece, cells } of placements) {
      const number = this.pieces.findIndex(({ name }) => name === piece);
      const owner = {
        piece,
        cells,
        label: piece.length <= 3 ? piece : `${number + 1}`,
        color: pieceColor(seen.has(piece) ? extra++ : number),
      };
      seen.add(piece);
      for (const cell of cells) owners[this.indexOf(cell)] = owner;
    }
    return owners;
  }
}
