// Opening a puzzle that is pasted, chosen or dropped.

import { post } from "./api.js";
import { button, errorLine, h, labelled, panel, row, select } from "./dom.js";
import { toBase64 } from "./share.js";

const FORMATS = [
  "as it looks",
  "toml",
  "json",
  "grid",
  "tatham",
  "merlin",
  "dlx",
  "matrix",
  "burrtools",
  "aoc-lights",
  "aoc-counters",
  "aoc-presents",
];
const LARGEST = 6e6;

export function openForm(opened) {
  const text = h("textarea", {
    rows: 9,
    spellcheck: false,
    placeholder: "0 1 0\n1 1 1\n0 1 0",
    "aria-label": "The puzzle as text",
    oninput: () => (file = null),
  });
  const [symbols, states, format, error] = [
    h("input.short"),
    h("input.short", { placeholder: "2" }),
    select(FORMATS, "", () => {}),
    errorLine(),
  ];
  const chooser = h("input", { type: "file", onchange: () => take(chooser.files[0]) });
  let file = null;

  async function open() {
    error.textContent = "";
    try {
      if (file?.size > LARGEST) throw new Error(`${file.name} is too large for this page; use the command`);
      const content = file
        ? { base64: toBase64(new Uint8Array(await file.arrayBuffer())), filename: file.name.slice(-200) }
        : { text: text.value };
      const fields = {
        format: format.selectedIndex ? format.value : undefined,
        symbols: symbols.value || undefined,
        states: Number(states.value) || states.value || undefined,
      };
      opened(await post("read", { ...content, ...fields }));
    } catch (refusal) {
      error.textContent = refusal.message;
    }
  }

  function take(given) {
    [file, text.value] = given instanceof File ? [given, ""] : [null, given ?? ""];
    if (given) open();
  }

  const lead = "Paste a board, a problem file, a Flip game ID or DLX text; or choose or drop a file, BurrTools' too.";
  const options = row(
    labelled("Format", format),
    labelled("Symbols", symbols),
    labelled("States", states),
    labelled("Or a file", chooser),
  );
  const element = h(
    "div.stack",
    {},
    h("div", {}, h("h1", { tabIndex: -1 }, "Open a puzzle"), h("p.faint", {}, lead)),
    panel("", h("div", {}, text, error), options, row(button("Open", open, ".primary"))),
  );
  return { element, take };
}
