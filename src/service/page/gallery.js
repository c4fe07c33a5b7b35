// Cards of puzzles: the user's own, the bundled ones, or those of a file that holds several.

import { button, h, heading, picture, row } from "./dom.js";
import { forget } from "./store.js";

const SHELVES = {
  flip: "Lights Out and its kin",
  tiling: "Tilings and packings",
  "edge-matching": "Edge matching",
  coins: "The prisoners' coins",
  cover: "Exact covers",
  code: "Error-correcting codes",
};
// The cards that start a puzzle of one's own, at the end of a shelf.
const STARTS = {
  tiling: [["Your own polysticks", "#new=sticks"]],
  "edge-matching": [["Deal or type your own", "#new=edge-matching"]],
  code: [
    ["Type your own checks", "#checks"],
    ["Open a file of your own", "#open"],
  ],
};
// The links at the top.
const FIRST_STEPS = {
  "#blank": "Draw your own board of lights",
  "#new=tiling": "Make your own tiling",
  "#open": "Paste a board or open a file",
};
const FIRST = /classic|kass/;
const MOST_IN_SIGHT = 6;

function card({ title, svg, problem }, href, note) {
  return h(
    "a.panel.card",
    { href, title: problem?.description ?? "" },
    svg ? picture(svg) : h("span"),
    h("span", {}, title),
    note && h("span.faint.small", {}, note),
  );
}

function ownCard(record) {
  const remove = button("×", async () => {
    if (!confirm(`Remove “${record.title}” from this browser?`)) return;
    await forget(record.id);
    element.remove();
  });
  remove.ariaLabel = `Remove ${record.title}`;
  const element = h("div.own", {}, card(record, `#${record.cards ? "file" : "puzzle"}=${record.id}`), remove);
  return element;
}

const shelf = (title, cards, ...more) => h("section.shelf", {}, h("h2", {}, title), h("div.cards", {}, cards), more);

function ownShelf(records) {
  const older = records.slice(MOST_IN_SIGHT);
  const more =
    older.length && h("details", {}, h("summary", {}, `${older.length} more`), h("div.cards", {}, older.map(ownCard)));
  return records.length && shelf("Yours, kept in this browser", records.slice(0, MOST_IN_SIGHT).map(ownCard), more);
}

export function gallery(bundled, records) {
  const ordered = bundled.toSorted((a, b) => FIRST.test(b.source) - FIRST.test(a.source));
  const shelves = Object.entries(SHELVES).map(([folder, title]) => {
    const own = ordered.filter(({ source }) => source.split("/")[1] === folder);
    const starts = (STARTS[folder] ?? []).map(([words, href]) => h("a.panel.card.start", { href }, h("span"), words));
    return shelf(title, [...own.map((each) => card(each, `#problem=${each.source}`)), ...starts]);
  });
  const lead = "Pick a puzzle below and press Solve, or start your own.";
  const steps = row(Object.entries(FIRST_STEPS).map(([href, words]) => h("a.first-step", { href }, words)));
  return h(
    "div",
    {},
    h("div.hero", {}, heading("The best answer, proved."), h("p.faint", {}, lead), steps),
    ownShelf(records),
    shelves,
  );
}

export function batch({ id, title, cards }) {
  return h(
    "div.stack",
    {},
    heading(title),
    h(
      "div.cards",
      {},
      cards.map((each, index) => card(each, `#file=${id}/${index}`, each.reading)),
    ),
  );
}
