// The backends compared on the current puzzle, as bars on a logarithmic scale.

import { button, h, panel } from "./dom.js";
import { duration } from "./words.js";
import { Work } from "./work.js";

const SECONDS = 5;
const SHORTEST = 1e-4;

export function comparePanel(currentProblem) {
  const [work, chart] = [new Work(), h("div.stack")];
  work.element.firstChild.hidden = true;

  function show({ results = [], disagreements = [] }) {
    const cells = results.flatMap((result) => {
      const isSolved = !result.shortfall;
      const bar = h(isSolved ? "div.bar" : "div.bar.unsolved", { title: result.reason ?? "" });
      const share = Math.log(Math.max(result.seconds / SHORTEST, 1)) / Math.log(SECONDS / SHORTEST);
      bar.style.width = `${isSolved ? Math.min(100, Math.max(3, 100 * share)) : 100}%`;
      return [
        h("span", {}, result.backend),
        h("div", {}, bar),
        h("span", {}, result.shortfall ?? duration(result.seconds)),
      ];
    });
    const note = h("p.faint.small", {}, `Shorter is faster, on a logarithmic scale up to ${SECONDS} s.`);
    chart.replaceChildren(
      h("div.bars", { role: "figure", "aria-label": "Time by backend" }, cells),
      note,
      ...disagreements.map((words) => h("p.error", {}, words)),
    );
  }

  const compare = () =>
    work.solve({ problem: currentProblem(), task: "compare", time_limit: SECONDS }, show, { isLong: true });
  return {
    element: panel("Backends", h("div", {}, button("Compare them on this puzzle", compare), work.element), chart),
    clear() {
      work.drop();
      chart.replaceChildren();
    },
  };
}
