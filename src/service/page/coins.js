// The prisoners' coins, from each prisoner's side.

import { button, chunks, errorLine, h, labelled, panel, range, row, select, toggles } from "./dom.js";
import { fitting, Grid } from "./grid.js";
import { paintCoins } from "./painters.js";

const SIZES = ["2x2", "2x4", "4x4", "2x8", "8x8", "16x16"];

export function coinsView(entry, bench) {
  const { work } = bench;
  const [stage, regions, actions, error] = [h("div.stage"), h("div.stage"), row(), errorLine()];
  let [heads, columns, key, grid, flip, read, isSecond, tool] = [[], 0, 0, null, null, null, false, "coin"];

  const at = (index) => [Math.floor(index / columns), index % columns];
  const problem = () => ({
    kind: "coins",
    board: chunks(
      heads.map((coin) => (coin ? "H" : "T")),
      columns,
    ).map((line) => line.join("")),
    ...(!isSecond && { key: at(key) }),
  });

  function edit(change) {
    bench.changed();
    change();
    [flip, read] = [null, null];
    regions.replaceChildren();
    if (isSecond) work.say("You are the second prisoner", "You see only the coins. Where is the key?");
    else
      work.say("You are the first prisoner", "The key lies under the framed square. You must turn exactly one coin.");
    refresh();
  }

  function refresh() {
    const hadFocus = actions.contains(document.activeElement);
    const changeSides = (turned) => () =>
      edit(() => {
        if (turned !== null) heads[turned] = !heads[turned];
        isSecond = !isSecond;
      });
    const main =
      flip === null
        ? button(isSecond ? "Read the key" : "Which coin?", solve, ".primary")
        : button("Turn it, and leave the room", changeSides(flip), ".primary");
    actions.replaceChildren(
      main,
      button(isSecond ? "Be the first prisoner" : "Be the second prisoner", changeSides(null)),
    );
    if (hadFocus) main.focus();
    grid.redraw();
  }

  function showRegions() {
    const rows = heads.length / columns;
    regions.replaceChildren(
      ...range(Math.log2(heads.length))
        .reverse()
        .map((bit) => {
          const region = (index) => (index >> bit) & 1;
          const count = heads.filter((coin, index) => coin && region(index)).length;
          const paint = (pen, size, colors) => paintCoins(pen, size, colors, { columns, heads, region });
          const picture = new Grid({
            rows,
            columns,
            size: fitting(rows, columns, 96, 96, 20),
            paint,
            label: `Region of bit ${bit}`,
          });
          return h("figure", {}, picture.element, h("figcaption", {}, `${count} heads → ${count % 2}`));
        }),
    );
  }

  function solve() {
    const asked = problem();
    work.solve({ problem: asked }, (result) => {
      const square = (bench.answer = result.solution)?.flip ?? result.solution?.key;
      if (!square) return work.report(asked, result);
      const [index, words] = [square[0] * columns + square[1], `row ${square[0]}, column ${square[1]}`];
      if (isSecond) {
        read = index;
        work.say(
          `The key is at ${words}`,
          `An odd count of heads in a region is a 1. Together they spell ${index.toString(2).padStart(Math.log2(heads.length), "0")}, which is square ${index}.`,
          "good",
        );
        showRegions();
      } else {
        flip = index;
        work.say(
          `Turn the coin at ${words}`,
          "It has the ring. Then the coins themselves will name the key's square.",
          "good",
        );
      }
      return refresh();
    });
  }

  function load({ problem: given, view }) {
    const rows = view.shape[0];
    [heads, columns, isSecond] = [[...view.heads], view.shape[1], !given.key];
    key = given.key ? given.key[0] * columns + given.key[1] : 0;
    grid = new Grid({
      rows,
      columns,
      size: fitting(rows, columns, 680, 500, 76),
      label: "The coins",
      paint: (pen, size, colors) => paintCoins(pen, size, colors, { columns, heads, flip, key: isSecond ? read : key }),
      describe: (index) => `${heads[index] ? "heads" : "tails"}${!isSecond && index === key ? ", the key" : ""}`,
      act: (index) => edit(() => (tool === "key" && !isSecond ? (key = index) : (heads[index] = !heads[index]))),
    });
    stage.replaceChildren(grid.element);
    edit(() => {});
  }

  load(entry);
  const own = entry.view.shape.join("x");
  const size = select([...new Set([...SIZES, own])], own, deal);
  function deal() {
    bench.retitle({ kind: "coins" });
    work.ask(
      "generate",
      { kind: "coins", size: size.value, seed: crypto.getRandomValues(new Uint32Array(1))[0] },
      load,
      error,
    );
  }
  const tools = toggles("Tool", { coin: "Turns a coin", key: "Hides the key" }, tool, (chosen) => (tool = chosen));
  return {
    problem,
    main: [actions, work.element, stage, regions],
    side: [
      panel(
        "The warden",
        h("div", {}, row(labelled("Size", size), button("Deal again", deal)), error),
        h("p.faint.small", {}, "A click on the board"),
        tools,
      ),
    ],
  };
}
