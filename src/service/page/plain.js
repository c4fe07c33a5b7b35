// The view of a puzzle that the page cannot edit: the service draws it.

import { post } from "./api.js";
import { button, errorLine, h, row } from "./dom.js";

export function plainView({ problem }, bench) {
  const { work } = bench;
  const [image, error] = [h("img", { alt: "The puzzle" }), errorLine()];
  let drawings = 0;

  async function draw(answer) {
    const own = ++drawings;
    try {
      const { text } = await post("export", { problem, to: "svg", answer });
      if (own === drawings) image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
    } catch (refusal) {
      error.textContent = refusal.message;
    }
  }

  const ask = (task) =>
    work.solve({ problem, task }, (result) => {
      work.report(problem, result);
      if (result.solution) draw((bench.answer = result.solution));
    });
  work.say("Let Xomino solve it");
  draw();
  return {
    problem: () => problem,
    main: [
      row(
        button("Solve", () => ask("solve"), ".primary"),
        button("Count", () => ask("count")),
      ),
      work.element,
      h("div.stage", {}, image),
      error,
    ],
    side: [],
  };
}
