// Opening a puzzle that is typed, pasted, chosen or dropped.

import { post } from "./api.js";
import { button, errorLine, h, heading, labelled, panel, row } from "./dom.js";
import { toBase64 } from "./share.js";

const FORMATS =
  "toml json grid tatham merlin dlx matrix cnf wcnf burrtools checks alist mtx dem " +
  "aoc-lights aoc-counters aoc-presents";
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

async function contentOf(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is too large for this page; use the command`);
  return { base64: toBase64(new Uint8Array(await file.arrayBuffer())), filename: file.name.slice(-200) };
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
    oninput: () => keepText(),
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
  const error = Object.assign(errorLine(), { tabIndex: -1 });
  const go = button("Open", open, ".primary");
  const chooser = h("input", { type: "file", multiple: true, onchange: () => takeFiles([...chooser.files]) });
  const caption = (name) => name[0].toUpperCase() + name.slice(1).replace("_", " ");
  const captions = Object.entries(boxes).map(([name, box]) => labelled(caption(name), box));
  const options = h("form.row", { onsubmit: (event) => event.preventDefault() }, captions);
  const readings = row();
  const bringBack = button("Bring back the earlier text", () => replaceText(earlierText));
  bringBack.hidden = true;
  let earlierText = "";
  let files = [];
  let changes = {}; // the choices made that no box can hold

  function choose(chosen) {
    files = chosen;
    changes = {};
    chooser.value = error.textContent = "";
    readings.replaceChildren();
    go.textContent = `Open ${files.map(({ name }) => name).join(", ")}`.trim();
  }

  function keepText() {
    choose([]);
    sessionStorage.typed = text.value.length < 1e6 ? text.value : "";
  }

  // What was in the box is not lost: a button brings it back.
  function replaceText(words) {
    earlierText = text.value;
    bringBack.hidden = !earlierText.trim() || earlierText === words;
    text.value = words;
    keepText();
  }

  // A refusal's choices are the ways to read the input. The boxes show what they can of the one that is taken.
  function readingButton(choice) {
    return button(`Open it as if ${choice.words}`, () => {
      for (const [name, value] of Object.entries(choice.changes)) {
        const box = Object.hasOwn(boxes, name) && typed(name, value) !== null ? boxes[name] : null;
        if (!box) changes[name] = value;
        else if (box.type === "checkbox") box.checked = value;
        else if (name === "skip_lines" && box.value) box.value += `,${typed(name, value)}`;
        else box.value = typed(name, value);
      }
      open();
    });
  }

  // A choice or a box that mends one file may not suit the others, so each can be opened alone.
  function aloneButton(file) {
    return button(`Open only ${file.name}`, () => takeFiles([file]));
  }

  // The boxes hold for one opening, so that none applies unseen to a later one.
  async function open() {
    const chosen = files;
    error.textContent = "";
    readings.replaceChildren();
    if (!chosen.length && addressIn(text.value)) return location.assign(addressIn(text.value));
    const given = Object.entries(boxes).map(([name, box]) => [name, box.type === "checkbox" ? box.checked : box.value]);
    const fields = { ...Object.fromEntries(given.filter(([, value]) => value)), changes };
    try {
      const contents = chosen.length ? await Promise.all(chosen.map(contentOf)) : [{ text: text.value }];
      const answers = [];
      for (const content of contents) answers.push(await post("page/open", { ...content, ...fields }));
      await opened({ cards: answers.flatMap(({ cards }) => cards), has_more: answers.some((each) => each.has_more) });
      options.reset();
      if (files === chosen) choose([]);
    } catch (refusal) {
      error.textContent = refusal.message;
      const ways = chosen.length > 1 ? chosen.map(aloneButton) : (refusal.choices ?? []).map(readingButton);
      readings.replaceChildren(...ways);
      // The choices come before Open, where Tab would miss them, and the one just pressed has gone.
      if (document.activeElement === go || document.activeElement === document.body) error.focus();
      location.hash = "open";
    }
  }

  function takeFiles(given) {
    if (!element.isConnected) options.reset();
    choose(given);
    open();
  }

  function takeText(words) {
    if (!element.isConnected) options.reset();
    replaceText(words);
    open();
  }

  function expectFormat(format) {
    boxes.format.value = format;
  }

  const hint = h(
    "p.faint.small",
    {},
    "The boxes are for a board that does not say these itself. ",
    "Pieces make it a tiling; Started says that its board shows the pieces already laid.",
  );
  const form = panel("", text, error, readings, row(go, bringBack), labelled("Or files", chooser), options, hint);
  const element = h("div.stack", {}, h("div", {}, heading("Open a puzzle"), h("p.faint", {}, LEAD)), form);
  return { element, takeFiles, takeText, expectFormat };
}
