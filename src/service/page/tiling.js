// The view of a tiling: drawing the board, placing pieces by hand, and showing what the solver finds.

import { post } from "./api.js";
import { button, errorLine, h, labelled, numberInput, panel, range, row, select, toggles } from "./dom.js";
import { fitting, Grid } from "./grid.js";
import { paintTiles } from "./painters.js";
import { piecesPanel } from "./pieces.js";
import { Player } from "./player.js";
import { solidView } from "./solid.js";
import { TilingPuzzle } from "./tiling_puzzle.js";
import { counted, sentence } from "./words.js";

const BRUSHES = { "#": "Cell", ".": "Gap", w: "White", b: "Black", r: "r", g: "g" };
const TOOLS = { place: "Place or lift", ...BRUSHES, "?": "Optional" };
const GOALS = ["fill", "pack", "most-cells", "fewest-pieces"];
const LISTED = 200;

export function tilingView(entry, bench) {
  const { work } = bench;
  const puzzle = new TilingPuzzle(entry);
  const [stage, placeError, solid, player] = [h("div.stage"), errorLine(), solidView(), new Player()];
  const pieces = piecesPanel(puzzle, BRUSHES, () => edit(true));
  let [grids, tool, owners, stuck, edits] = [[], "place", [], null, 0];

  function show(placements, stuckAt = null) {
    owners = puzzle.owners(placements);
    stuck = stuckAt && puzzle.indexOf(stuckAt);
    for (const grid of grids) grid.redraw();
    solid.show(puzzle, owners);
  }

  function edit(isAnotherPuzzle) {
    edits++;
    bench.changed();
    player.close();
    placeError.textContent = "";
    if (isAnotherPuzzle) bench.retitle(Object.assign(puzzle.fields, { name: undefined, description: undefined }));
    work.say(
      puzzle.placed.length
        ? `${counted(puzzle.placed.length, "piece")} placed by hand`
        : "Place some pieces, or let Xomino solve it",
    );
    show(puzzle.placed);
  }

  function heldAt(index) {
    const [held, anchor] = [pieces.held(), [0, ...puzzle.positionOf(index)].slice(-3)];
    const cells = held?.cells.map((cell) => anchor.map((value, axis) => value + cell[axis] - held.cells[0][axis]));
    return held && { piece: held.name, cells: cells.map((cell) => cell.slice(puzzle.isSolid ? 0 : 1)) };
  }

  async function place(index) {
    const lifted = puzzle.placed.find(({ cells }) => cells.some((cell) => puzzle.indexOf(cell) === index));
    const [laid, before] = [heldAt(index), edits];
    if (!lifted && !laid) {
      placeError.textContent = "Choose a piece first, under Pieces.";
      return;
    }
    const placed = lifted ? puzzle.placed.filter((each) => each !== lifted) : [...puzzle.placed, laid];
    const refusal = lifted
      ? null
      : await post("read", { problem: { ...puzzle.problem, placed } }).then(
          () => null,
          (error) => error,
        );
    if (before !== edits) return;
    if (refusal) {
      placeError.textContent = refusal.message;
      return;
    }
    puzzle.placed = placed;
    if (!lifted) pieces.putDown();
    edit(false);
  }

  function layer(z) {
    const [layers, rows, columns] = puzzle.shape;
    const [area, across] = [rows * columns, Math.min(layers, 4)];
    const local = (index) => (index !== null && Math.floor(index / area) === z ? index % area : undefined);
    const paint = (pen, size, colors) => {
      const hovered = grids.findIndex((each) => each.hover !== null);
      const ghost = tool === "place" && hovered >= 0 ? heldAt(hovered * area + grids[hovered].hover)?.cells : null;
      paintTiles(pen, size, colors, {
        columns,
        cells: puzzle.cells.slice(z * area, (z + 1) * area),
        owners: owners.slice(z * area, (z + 1) * area),
        optional: (index) => puzzle.optional.has(z * area + index),
        ghost: ghost?.map((cell) => local(puzzle.indexOf(cell))).filter((index) => index !== undefined),
        stuck: local(stuck),
        showsGaps: true,
      });
    };
    const act = (index) => {
      if (tool === "place") return place(z * area + index);
      puzzle.paint(z * area + index, tool);
      return edit(true);
    };
    const describe = (index) =>
      owners[z * area + index] ? `piece ${owners[z * area + index].piece}` : BRUSHES[puzzle.cells[z * area + index]];
    const size = fitting(rows, columns, 690 / across - 14, layers > 1 ? 260 : 520, 60);
    return new Grid({
      rows,
      columns,
      size,
      paint,
      act,
      describe,
      label: layers > 1 ? `Layer ${z}` : "The board",
      drags: () => tool !== "place",
    });
  }

  function layOut() {
    grids = range(puzzle.shape[0]).map(layer);
    stage.replaceChildren(
      ...grids.map((grid, z) => h("figure", {}, grid.element, puzzle.isSolid && h("figcaption", {}, `layer ${z}`))),
    );
    stage.onpointermove = stage.onkeyup = () => puzzle.isSolid && grids.forEach((grid) => grid.redraw());
  }

  function ask(request, then) {
    const { problem } = puzzle;
    player.close();
    work.solve({ problem, ...request }, (result) => {
      work.report(problem, result);
      bench.answer = result.solution;
      then(result);
    });
  }

  const solve = () => ask({}, (result) => show(result.solution?.placements ?? puzzle.placed));
  const hint = () =>
    ask({ hint: true }, (result) => {
      show(result.hint?.piece ? [...puzzle.placed, result.hint] : puzzle.placed);
      if (result.hint?.piece) work.say(`Lay ${result.hint.piece} here`, "The rest can then be solved.", "good");
    });
  const browse = () =>
    ask({ limit: LISTED, optimal: true }, ({ solutions = [], complete }) =>
      player.open(solutions.length, 900, false, (step) => {
        bench.answer = solutions[step];
        show(solutions[step].placements);
        return `Solution ${step + 1} of ${solutions.length}${complete ? "" : " or more"}`;
      }),
    );
  const watch = () =>
    ask({ trace: true }, ({ trace = [], solution, trace_skipped: skipped }) =>
      player.open(trace.length, 160, true, (step) => {
        const laid = [];
        for (const { kind, subject } of trace.slice(0, step + 1)) {
          if (kind === "take") laid.push(subject && { piece: subject[0], cells: subject[1] });
          if (kind === "take back") laid.pop();
        }
        const isEnd = step === trace.length - 1 && solution;
        show(
          isEnd ? solution.placements : [...puzzle.placed, ...laid.filter(Boolean)],
          trace[step].kind === "stuck" && !isEnd ? trace[step].subject : null,
        );
        return `Step ${step + 1} of ${trace.length + skipped}. ${sentence(trace[step].words.split(" on [")[0])}`;
      }),
    );

  const sides = ["Layers", "Rows", "Columns"].map((name, axis) =>
    labelled(
      name,
      numberInput(puzzle.shape[axis], 1, axis ? 100 : 12, (side) => {
        puzzle.resize(puzzle.shape.with(axis, side));
        layOut();
        pieces.refresh();
        edit(true);
      }),
    ),
  );
  const goal = select(GOALS, puzzle.fields.goal ?? "fill", (chosen) => edit(Boolean((puzzle.fields.goal = chosen))));
  const checker = button("Checker it", () => {
    puzzle.cells = puzzle.cells.map((symbol, index) =>
      symbol === "." ? "." : "wb"[puzzle.positionOf(index).reduce((a, b) => a + b) % 2],
    );
    edit(true);
  });
  const tools = toggles("Tool", TOOLS, tool, (chosen) => {
    tool = chosen;
    for (const grid of grids) grid.redraw();
  });

  layOut();
  edit(false);
  const count = () => ask({ task: "count", distinct: true }, () => {});
  const actions = row(
    button("Solve", solve, ".primary"),
    button("Hint", hint),
    button("Count", count),
    button("Step through solutions", browse),
    button("Watch the search", watch),
  );
  return {
    problem: () => puzzle.problem,
    main: [actions, work.element, player.element, stage, placeError, solid.element],
    side: [
      pieces.element,
      panel(
        "The board",
        row(sides),
        row(labelled("Goal", goal), checker),
        h("p.faint.small", {}, "A click on the board"),
        tools,
      ),
    ],
    close: () => player.close(),
  };
}
