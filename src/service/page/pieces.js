// A tiling's pieces: choosing one to place, changing it, taking a named set, and drawing a new one.

import { post } from "./api.js";
import { button, errorLine, h, labelled, panel, range, row, select, toggles } from "./dom.js";
import { fitting, Grid } from "./grid.js";
import { paintTiles, pieceColor } from "./painters.js";
import { boxed, MOTIONS, normalized } from "./tiling_puzzle.js";

const SETS = [
  "dominoes",
  "trominoes",
  "tetrominoes",
  "one-sided-tetrominoes",
  "pentominoes",
  "one-sided-pentominoes",
  "hexominoes",
  "soma",
];
const SIDE = 6;

// A solid piece shows its layers side by side.
function thumbnail(cells, number) {
  const width = boxed(cells).shape[2] + 1;
  const {
    shape: [, rows, columns],
    symbols,
  } = boxed(cells.map(([z, r, c, symbol]) => [0, r, z * width + c, symbol]));
  const owner = { color: pieceColor(number) };
  const owners = symbols.map((symbol) => (symbol === "." ? undefined : owner));
  const paint = (pen, size, colors) => paintTiles(pen, size, colors, { columns, cells: symbols, owners });
  return new Grid({ rows, columns, size: fitting(rows, columns, 60, 52, 12), paint, label: "" }).element;
}

function parseCount(text) {
  const ends = text.match(/^\s*(\d+)\s*[-–]\s*(\d+)\s*$/);
  return ends ? [Number(ends[1]), Number(ends[2])] : /^\s*\d+\s*$/.test(text) ? Number(text) : text.trim();
}

function sketchPad(brushes, layers, add) {
  const [symbols, error] = [Array(layers * SIDE * SIDE).fill("."), errorLine()];
  let brush = "#";
  const grids = range(layers).map(
    (z) =>
      new Grid({
        rows: SIDE,
        columns: SIDE,
        size: layers > 1 ? 17 : 30,
        label: layers > 1 ? `Layer ${z} of the new piece` : "The new piece",
        drags: () => true,
        describe: (index) => brushes[symbols[z * SIDE * SIDE + index]],
        act: (index) => (symbols[z * SIDE * SIDE + index] = brush),
        paint: (pen, size, colors) =>
          paintTiles(pen, size, colors, {
            columns: SIDE,
            cells: symbols.slice(z * SIDE * SIDE, (z + 1) * SIDE * SIDE),
            showsGaps: true,
          }),
      }),
  );
  const finish = () => {
    const cells = symbols.flatMap((symbol, i) =>
      symbol === "." ? [] : [[Math.floor(i / SIDE / SIDE), Math.floor(i / SIDE) % SIDE, i % SIDE, symbol]],
    );
    error.textContent = cells.length ? "" : "the piece is empty; draw its cells first";
    if (cells.length) add(normalized(cells));
    symbols.fill(".");
    for (const grid of grids) grid.redraw();
  };
  const tools = toggles("Brush", brushes, brush, (chosen) => (brush = chosen));
  return h(
    "div.stack",
    {},
    tools,
    row(grids.map((grid) => grid.element)),
    h("div", {}, button("Add this piece", finish), error),
  );
}

export function piecesPanel(puzzle, brushes, changed) {
  const [list, chosenTools, sketch, error] = [h("div.pieces"), h("div.stack"), h("div"), errorLine()];
  let held = null;

  function update(change) {
    change();
    puzzle.placed = [];
    showList();
    changed();
  }

  function showList() {
    const focused = [...list.children].indexOf(document.activeElement);
    list.replaceChildren(
      ...puzzle.pieces.map((piece, number) => {
        const isHeld = held?.name === piece.name;
        const count = piece.count === 1 ? "" : ` × ${[piece.count].flat().join("–")}`;
        const onclick = () => hold(isHeld ? null : { name: piece.name, cells: piece.cells });
        return h(
          "button",
          { type: "button", onclick, "aria-pressed": isHeld, "aria-label": `Piece ${piece.name}` },
          thumbnail(isHeld ? held.cells : piece.cells, number),
          piece.name + count,
        );
      }),
    );
    list.children[focused]?.focus();
  }

  function hold(next) {
    held = next;
    showList();
    const piece = puzzle.pieces.find(({ name }) => name === held?.name);
    if (!piece)
      return chosenTools.replaceChildren(
        h("p.faint.small", {}, "Choose a piece to place it by hand, or to change it."),
      );
    const motions = Object.entries(MOTIONS)
      .slice(0, puzzle.isSolid ? 3 : 2)
      .map(([name, motion]) =>
        button(name, () => {
          held.cells = normalized(held.cells.map(motion));
          showList();
        }),
      );
    const count = h("input.short", {
      value: [piece.count].flat().join("-"),
      title: "A number, a range such as 0-2, or any",
    });
    count.onchange = () => update(() => (piece.count = parseCount(count.value)));
    const orient = select(["free", "rotate", "fixed"], piece.orient, (chosen) => update(() => (piece.orient = chosen)));
    const remove = button("Remove", () =>
      update(() => {
        puzzle.pieces = puzzle.pieces.filter((each) => each !== piece);
        hold(null);
      }),
    );
    return chosenTools.replaceChildren(row(motions, remove), row(labelled("Count", count), labelled("Moves", orient)));
  }

  function add(cells) {
    const name = range(999)
      .map((n) => `${n + 1}`)
      .find((each) => !puzzle.pieces.some((piece) => piece.name === each));
    update(() => puzzle.pieces.push({ name, cells, count: 1, orient: puzzle.isSolid ? "rotate" : "free" }));
  }

  const sets = select(["Choose…", ...SETS], "", async (name) => {
    error.textContent = "";
    if (!SETS.includes(name)) return;
    try {
      const [{ view }] = await post("read", {
        problem: { kind: "tiling", size: puzzle.shape.slice(puzzle.isSolid ? 0 : 1), pieces: name },
      });
      if (sets.value === name) update(() => (puzzle.pieces = view.pieces));
      hold(null);
    } catch (refusal) {
      error.textContent = refusal.message;
    }
  });
  const empty = button("Remove all", () =>
    update(() => {
      puzzle.pieces = [];
      hold(null);
    }),
  );

  function refresh() {
    sketch.replaceChildren(sketchPad(brushes, puzzle.isSolid ? 3 : 1, add));
    hold(null);
  }

  refresh();
  const drawing = h("details", {}, h("summary", {}, "Draw a piece"), sketch);
  const element = panel(
    "Pieces",
    list,
    chosenTools,
    h("div", {}, row(labelled("Take a set", sets), empty), error),
    drawing,
  );
  return { element, refresh, held: () => held, putDown: () => hold(null) };
}
