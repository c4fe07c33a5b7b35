// The side panels of a flip game: its settings, and its quiet patterns.

import { button, errorLine, h, labelled, numberInput, panel, row, select } from "./dom.js";
import { fitting, Grid } from "./grid.js";
import { paintLights } from "./painters.js";
import { counted, number } from "./words.js";

const RULES = ["plus", "neighbors", "king", "diagonal", "knight", "row-column", "merlin"];
const GOALS = ["off", "on", "uniform"];

function choice(known, value, onchange) {
  const own = known.includes(value) ? [] : ["as drawn"];
  return select([...known, ...own], own[0] ?? value, (chosen) => known.includes(chosen) && onchange(chosen));
}

export function settingsPanel(game, change, deal, error) {
  const rule = game.fields.buttons ? null : String(game.fields.rule ?? "plus").toLowerCase();
  const wrap = h("input", {
    type: "checkbox",
    checked: Boolean(game.fields.wrap),
    onchange: () => change({ wrap: wrap.checked }),
  });
  return panel(
    "The game",
    row(
      labelled(
        "Rows",
        numberInput(game.rows, 1, 200, (rows) => change({ rows })),
      ),
      labelled(
        "Columns",
        numberInput(game.columns, 1, 200, (columns) => change({ columns })),
      ),
      game.states > 0 &&
        labelled(
          "States",
          numberInput(game.states, 2, 1e6, (states) => change({ states })),
        ),
      labelled("Wrap", wrap),
    ),
    row(
      labelled(
        "Rule",
        choice(RULES, rule, (chosen) => change({ rule: chosen })),
      ),
      labelled(
        "Goal",
        choice(GOALS, game.goal, (goal) => change({ goal })),
      ),
    ),
    h("div", {}, !game.fields.buttons && button("Deal a random board", deal), error),
  );
}

export function quietPanel(currentGame, work) {
  const [found, error] = [h("div.stack"), errorLine()];

  function show(analysis) {
    const { rows, columns, states, lights, hasOwnButtons } = currentGame();
    const dark = lights.map((state) => (state === null ? null : 0));
    const size = fitting(rows, columns, 150, 150, 26);
    const pictures = analysis.patterns.slice(0, 12).map((pattern, index) => {
      if (hasOwnButtons) return h("p.small", {}, `Presses of each button: ${pattern.join(" ")}`);
      const paint = (pen, side, colors) =>
        paintLights(pen, side, colors, { columns, states, lights: dark, presses: pattern.flat() });
      return new Grid({ rows, columns, size, paint, label: `Quiet pattern ${index + 1}` }).element;
    });
    const share = analysis.reversible
      ? "Every board is solvable."
      : `1 board in ${number(analysis.solvable_one_in)} is solvable.`;
    const words = `${counted(analysis.quiet_patterns, "way")} of pressing change nothing${pictures.length ? ", made from ones like these" : ""}.`;
    found.replaceChildren(h("p.faint.small", {}, `${share} ${words}`), row(pictures));
  }

  const ask = () => work.ask("solve", { problem: currentGame().problem, task: "analyze" }, show, error);
  return {
    element: panel("Quiet patterns", h("div", {}, button("Show them", ask), error), found),
    clear: () => found.replaceChildren(),
  };
}
