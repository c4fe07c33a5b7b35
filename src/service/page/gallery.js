// Cards of puzzles: the bundled ones, or those of a file that holds several.

import { h } from "./dom.js";
import { fitting, Grid } from "./grid.js";
import { paintCoins, paintLights, paintTiles } from "./painters.js";

const SHELVES = {
  flip: "Lights Out and its kin",
  tiling: "Tilings and packings",
  coins: "The prisoners' coins",
  cover: "Exact covers",
};
const FIRST = /classic|kass/;

function thumbnail({ problem, view }) {
  if (!view) return h("span.glyph", { "aria-hidden": true }, problem.coins ? `${problem.coins}-cube` : "1 0 1");
  const columns = view.shape.length > 1 ? view.shape.at(-1) : Math.min(view.shape[0], 5);
  const rows = view.shape.length > 1 ? view.shape.at(-2) : Math.ceil(view.shape[0] / columns);
  const layers = Math.min(view.shape.at(-3) ?? 1, 4);
  const paint = (pen, size, colors) => {
    if (view.lights) paintLights(pen, size, colors, { ...view, columns });
    if (view.heads) paintCoins(pen, size, colors, { ...view, columns });
    for (let z = view.cells ? layers : 0; z--;) {
      pen.save();
      pen.translate(z * size * 0.5, (layers - 1 - z) * size * 0.5);
      paintTiles(pen, size, colors, { columns, cells: view.cells.slice(z * rows * columns, (z + 1) * rows * columns) });
      pen.restore();
    }
  };
  const [tall, wide] = [rows, columns].map((side) => side + (layers - 1) / 2);
  const { element } = new Grid({
    rows: tall,
    columns: wide,
    size: fitting(tall, wide, 124, 114, 28),
    paint,
    label: "",
  });
  element.setAttribute("aria-hidden", true);
  return element;
}

export function cards(entries, linkOf) {
  return h(
    "div.cards",
    {},
    entries.map((entry, index) =>
      h(
        "a.panel.card",
        { href: linkOf(entry, index), title: entry.problem.description ?? "" },
        thumbnail(entry),
        h("span", {}, entry.problem.name ?? entry.source),
      ),
    ),
  );
}

export function gallery(entries) {
  const ordered = entries.toSorted((a, b) => FIRST.test(b.source) - FIRST.test(a.source));
  const shelves = Object.entries(SHELVES).map(([folder, title]) => {
    const own = ordered.filter(({ source }) => source.split("/")[1] === folder);
    return h(
      "section.shelf",
      {},
      h("h2", {}, title),
      cards(own, ({ source }) => `#problem=${source}`),
    );
  });
  const lead = "Pick a puzzle and press Solve. Or draw your own, paste a board, or drop a file on this page.";
  return h(
    "div",
    {},
    h("div.hero", {}, h("h1", { tabIndex: -1 }, "The best answer, proved."), h("p.faint", {}, lead)),
    shelves,
  );
}
