// The workbench around one puzzle: its title, its kind's view, and the panels that all kinds have.

import { coinsView } from "./coins.js";
import { comparePanel } from "./compare.js";
import { h, panel } from "./dom.js";
import { flipView } from "./flip.js";
import { plainView } from "./plain.js";
import { sharePanel } from "./share.js";
import { tilingView } from "./tiling.js";
import { Work } from "./work.js";

const VIEWS = { flip: flipView, tiling: tilingView, coins: coinsView };
const TITLES = { flip: "Your lights", tiling: "Your tiling", coins: "The prisoners' coins" };

export function workbench(entry) {
  const [title, about] = [h("h1", { tabIndex: -1 }), h("p.faint")];
  const compare = comparePanel(() => view.problem());
  const share = sharePanel(
    () => view.problem(),
    () => bench.answer,
  );
  const bench = {
    work: new Work(),
    answer: undefined,
    retitle({ name, description, kind }) {
      title.textContent = name ?? TITLES[kind] ?? "Your puzzle";
      about.textContent = description ?? "";
      document.title = `${title.textContent} · Xomino`;
    },
    changed() {
      bench.answer = undefined;
      bench.work.drop();
      compare.clear();
      share.clear();
    },
  };
  bench.retitle(entry.problem);
  const view = (entry.view ? VIEWS[entry.problem.kind] : plainView)(entry, bench);
  return {
    element: h(
      "div",
      {},
      title,
      about,
      h("div.bench", {}, panel("", ...view.main), h("div.stack", {}, view.side, compare.element, share.element)),
    ),
    close() {
      bench.changed();
      view.close?.();
    },
  };
}
