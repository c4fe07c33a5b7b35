// Opening a puzzle that is typed, pasted, chosen or dropped.

import { post } from "./api.js";
import { button, errorLine, h, heading, labelled, panel, row } from "./dom.js";
import { toBase64 } from "./share.js";

const FORMATS =
  "toml json grid tatham merlin dlx matrix cnf wcnf burrtools alist mtx dem aoc-lights aoc-counters aoc-presents";
const MOST_FILE_BYTES = 6e6; // in Base64, that just fits the service's limit on a body
const LEAD = `Type or paste a board of 0 and 1, a problem file, a Flip game ID or a link from this page.
  Or choose or drop a file: a spreadsheet's CSV, DLX, DIMACS, BurrTools, or a code as .alist, .mtx or .dem.`;

function select(label, blank, choices) {
  const options = choices.split(" ").map((value) => h("option", { value }, value));
  return h("select", { "aria-label": label }, h("option", { value: "" }, blank), options);
}

// A field's value as it would be typed in its box, or null if it cannot be.
function typed(name, value) {
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value)) return null;
  if (name === "skip_lines") return value.join(",");
  if (name === "size") return value.join("x");
  if (name === "symbols" && value.every((symbol) => /^[^\s,]$/u.test(symbol))) return value.join("");
  return null;
}

// The address in a link to this page, or to another Xomino's shared puzzle.
export function addressIn(text) {
  const [, site, address] = text.trim().match(/^(https?:\/\/[^\s#]*)(#\S*)$/) ?? [];
  return address && (site.startsWith(`${location.origin}/`) || /^#p(2|roblem)?=/.test(address)) ? address : null;
}

// `opened` gets the service's answer: the cards of the puzzles.
export function openForm(opened) {
  const text = h("textarea", {
    rows: 9,
    spellcheck: false,
    placeholder: "0 1 0\n1 1 1\n0 1 0",
    "aria-label": "The puzzle as text",
    value: sessionStorage.typed ?? "",
    oninput: () => {
      choose(null);
      sessionStorage.typed = text.value.length < 1e6 ? text.value : "";
    },
  });
  const boxes = {
    format: select("Format", "as it looks", FORMATS),
    grid: select("Grid", "as it says", "square hex triangle spheres rhombic tetra-octa sticks"),
    symbols: h("input.short", { placeholder: "OX" }),
    states: h("input.short", { placeholder: "2" }),
    size: h("input.short", { placeholder: "5x5" }),
    pieces: h("input", { placeholder: "pentominoes" }),
    started: h("input", { type: "checkbox" }),
    skip_lines: h("input.short", { placeholder: "1,5" }),
    labels: select("Labels", "as they look", "none top left both"),
    blank_line: select("Blank line", "as it looks", "boards layers"),
  };
  const error = errorLine();
  const go = button("Open", open, ".primary");
  const chooser = h("input", { type: "file", onchange: () => take(chooser.files[0]) });
  const caption = (name) => name[0].toUpperCase() + name.slice(1).replace("_", " ");
  const captions = Object.entries(boxes).map(([name, box]) => labelled(caption(name), box));
  const options = h("form.row", { onsubmit: (event) => event.preventDefault() }, captions);
  const readings = row();
  let file = null;

  function choose(chosen) {
    file = chosen;
    chooser.value = error.textContent = "";
    readings.replaceChildren();
    go.textContent = file ? `Open ${file.name}` : "Open";
  }

  async function content() {
    if (file?.size > MOST_FILE_BYTES) throw new Error(`${file.name} is too large for this page; use the command`);
    if (!file) return { text: text.value };
    return { base64: toBase64(new Uint8Array(await file.arrayBuffer())), filename: file.name.slice(-200) };
  }

  // A refusal's choices are the ways to read the input. Each that the boxes can express becomes a button.
  function fitsBoxes({ changes }) {
    return Object.entries(changes).every(([name, value]) => Object.hasOwn(boxes, name) && typed(name, value) !== null);
  }

  function readingButton({ words, changes }) {
    return button(`Open it as if ${words}`, () => {
      for (const [name, value] of Object.entries(changes)) {
        const box = boxes[name];
        if (box.type === "checkbox") box.checked = value;
        else if (name === "skip_lines" && box.value) box.value += `,${typed(name, value)}`;
        else box.value = typed(name, value);
      }
      open();
    });
  }

  // The boxes hold for one opening, so that none applies unseen to a later one.
  async function open() {
    error.textContent = "";
    readings.replaceChildren();
    if (!file && addressIn(text.value)) return location.assign(addressIn(text.value));
    const given = Object.entries(boxes).map(([name, box]) => [name, box.type === "checkbox" ? box.checked : box.value]);
    const fields = Object.fromEntries(given.filter(([, value]) => value));
    try {
      await opened(await post("page/open", { ...(await content()), ...fields }));
      options.reset();
      choose(null);
    } catch (refusal) {
      error.textContent = refusal.message;
      readings.replaceChildren(...(refusal.choices ?? []).filter(fitsBoxes).map(readingButton));
      location.hash = "open";
    }
  }

  // What was typed is never overwritten: a paste beside it is opened as a file would be.
  function take(given) {
    if (!element.isConnected) options.reset();
    const isTyped = typeof given === "string" && !text.value.trim();
    if (isTyped) {
      text.value = given;
      sessionStorage.typed = given.slice(0, 1e6);
      choose(null);
    } else {
      choose(given instanceof File ? given : new File([given], "what was pasted"));
    }
    open();
  }

  const hint = h(
    "p.faint.small",
    {},
    "The boxes are for a board that does not say these itself. Pieces make it a tiling.",
  );
  const form = panel("", text, labelled("Or a file", chooser), options, hint, error, readings, row(go));
  const element = h("div.stack", {}, h("div", {}, heading("Open a puzzle"), h("p.faint", {}, LEAD)), form);
  return { element, take };
}
