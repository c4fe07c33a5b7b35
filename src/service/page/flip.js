// The view of a flip game: playing, painting, solving.

import { button, errorLine, h, panel, range, row, toggles } from "./dom.js";
import { FlipGame } from "./flip_game.js";
import { quietPanel, settingsPanel } from "./flip_panels.js";
import { fitting, Grid } from "./grid.js";
import { paintLights } from "./painters.js";
import { counted } from "./words.js";

const TOOLS = { play: "Play", paint: "Paint", holes: "Holes", goal: "Goal" };

export function flipView(entry, bench) {
  const { work } = bench;
  const [stage, ownButtons, settings, error] = [h("div.stage"), row(), h("div"), errorLine()];
  const legend = h("p.faint.small");
  const quiet = quietPanel(() => game, work);
  const undo = button("Undo", () => edit(() => game.undo()));
  let [game, grid, tool, marks, brush] = [null, null, "play", {}, null];

  function refresh() {
    grid.redraw();
    legend.textContent = game.isGrid ? "" : game.inWords;
    undo.disabled = !game.history.length;
    [...ownButtons.children].forEach((each, index) => {
      const lights = game.changes(index).map(([light, amount]) => (amount > 1 ? `${amount}×${light}` : light));
      each.textContent = `Button ${index} (${lights.join(", ")})`;
      if (marks.presses?.[index]) each.append(h("strong.badge", {}, `press ${marks.presses[index]}`));
    });
  }

  function edit(change, keptMarks = {}) {
    bench.changed();
    change();
    marks = keptMarks;
    const played = counted(game.presses, "press", "presses");
    if (game.isWon && game.presses) work.say(`You solved it in ${played}`, "", "good");
    else work.say(game.presses ? `${played} so far` : "Press the lights, or let Xomino solve it");
    refresh();
  }

  function press(index) {
    if (!game.canPress(index)) return;
    const rest = marks.presses?.[index] ? { presses: marks.presses.with(index, marks.presses[index] - 1) } : {};
    edit(() => game.press(index), rest);
  }

  function paint(index, isFirst) {
    const next = (state) => (state + 1) % (game.states || 100);
    const state = game.lights[index];
    if (isFirst) game.remember();
    if (tool === "holes") {
      if (isFirst) brush = state === null ? 0 : null;
      if ((state === null) !== (brush === null)) game.lights[index] = brush;
      quiet.clear();
    } else if (tool === "paint") {
      if (isFirst) brush = next(state ?? 0);
      if (state !== null) game.lights[index] = brush;
    } else {
      if (!Array.isArray(game.goal)) game.goal = game.lights.map(() => Number(game.goal === "on"));
      if (isFirst) brush = game.goal[index] === null ? 0 : next(game.goal[index]) || null;
      game.goal[index] = brush;
      if (isFirst) showSettings();
    }
  }

  function act(index, isFirst) {
    if (index >= game.lights.length) return;
    if (tool !== "play") edit(() => paint(index, isFirst));
    else if (!game.hasOwnButtons) press(index);
  }

  function shown() {
    if (tool !== "goal")
      return {
        lights: game.lights,
        ...(game.hasOwnButtons ? { weights: marks.weights } : { ...marks, locked: game.locked }),
      };
    const goal = (index) =>
      Array.isArray(game.goal) ? (game.goal[index] ?? "?") : { off: 0, on: 1, uniform: "?" }[game.goal];
    return { lights: game.lights.map((state, index) => (state === null ? null : goal(index))) };
  }

  function describe(index) {
    const state = shown().lights[index] ?? "a hole";
    const extra = marks.presses?.[index]
      ? `, press ${marks.presses[index]}`
      : marks.weights?.[index]
        ? ", watched"
        : "";
    return `${game.states === 2 ? (["off", "on"][state] ?? state) : state}${extra}`;
  }

  function solve(hint) {
    const { problem } = game;
    work.solve({ problem, hint }, (result) => {
      const at = result.hint?.press;
      const hinted = Array.isArray(at) ? at[0] * game.columns + at[1] : at;
      const presses = hint
        ? range(game.view.buttons).map((index) => Number(index === hinted))
        : result.solution?.presses.flat();
      marks = { presses, weights: result.certificate?.weights.flat() };
      bench.answer = result.solution;
      work.report(problem, result);
      refresh();
    });
  }

  function deal() {
    const { board, goal, rule, states, wrap } = game.problem;
    const seed = crypto.getRandomValues(new Uint32Array(1))[0];
    work.ask("generate", { kind: "flip", board, goal, rule, states, wrap, seed }, load, error);
  }

  function showSettings() {
    const focused = [...settings.querySelectorAll("input, select")].indexOf(document.activeElement);
    const change = (fields) =>
      work.ask(
        "read",
        { problem: { ...game.changed(fields), ...(fields.goal && { goal: fields.goal }) } },
        ([next]) => load(next),
        error,
      );
    settings.replaceChildren(game.isGrid ? settingsPanel(game, change, deal, error) : "");
    settings.querySelectorAll("input, select")[focused]?.focus();
  }

  function load(next) {
    game = new FlipGame(next);
    const { rows, columns, states } = game;
    const size = fitting(rows, columns, 700, 560, 84);
    const painter = (pen, side, colors) => paintLights(pen, side, colors, { columns, states, ...shown() });
    grid = new Grid({
      rows,
      columns,
      size,
      paint: painter,
      act,
      describe,
      label: "The board",
      drags: () => tool !== "play",
    });
    stage.replaceChildren(grid.element);
    ownButtons.replaceChildren(
      ...range(game.hasOwnButtons ? game.view.buttons : 0).map((index) => button("", () => press(index))),
    );
    bench.retitle(next.problem);
    showSettings();
    quiet.clear();
    edit(() => {});
  }

  load(entry);
  const tools = toggles("Tool", TOOLS, tool, (chosen) => {
    tool = chosen;
    refresh();
  });
  return {
    problem: () => game.problem,
    main: [
      row(
        button("Solve", () => solve(false), ".primary"),
        button("Hint", () => solve(true)),
        undo,
      ),
      work.element,
      stage,
      legend,
      ownButtons,
    ],
    side: [panel("A click on the board", tools), settings, game.states > 0 && quiet.element],
  };
}
