// The buttons and boxes that the service describes. Each is made once, and from then on only updated.

import { h, imageSource, keepChildren, labelled, setText } from "./dom.js";

// "undo" or "redo" if the key asks for that, and otherwise null.
export function historyKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return null;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return key.toLowerCase() === "y" ? "redo" : null;
}

function makeButton(use) {
  const image = h("img.drawn", { alt: "", draggable: false });
  const words = h("span");
  const badge = h("strong.badge");
  const element = h("button", { type: "button", onclick: () => use() }, words, badge);
  const update = ({ label, caption, svg, pressed, faded = false, disabled = false, badge: mark = "" }) => {
    setText(words, caption ?? label);
    setText(badge, mark);
    element.classList.toggle("faded", faded);
    element.disabled = disabled;
    if (pressed !== undefined) element.setAttribute("aria-pressed", pressed);
    if (!svg) return;
    element.classList.add("tile");
    element.setAttribute("aria-label", label);
    element.prepend(Object.assign(image, { src: imageSource(svg) }));
  };
  return { element, update };
}

// What is being typed is never overwritten. Anything else gives way to what the puzzle really has.
function makeBox(use, { label, type, wide }) {
  let isTyping = false;
  let actual = "";
  const input = h(wide ? "input.wide" : "input.short", { type, spellcheck: false, oninput: () => (isTyping = true) });
  input.onblur = () => (isTyping = false);
  // The browser's own undo would bring back an earlier value as a new edit: the old size, but not its lights.
  // So here Ctrl-Z takes back what is being typed, and with nothing typed it is the puzzle's Undo.
  input.onkeydown = (event) => {
    if (!isTyping || !(historyKey(event) || event.key === "Escape")) return;
    event.preventDefault();
    if (historyKey(event) === "redo") return;
    isTyping = false;
    input.value = actual;
  };
  input.onchange = async () => {
    if (!isTyping) return;
    const typed = input.value;
    isTyping = false;
    const isTaken = await use(type === "number" ? input.valueAsNumber : typed);
    // A box that is usually empty shows nothing of the puzzle, so it can keep what was refused, to be mended.
    if (!isTaken && actual === "") {
      input.value = typed;
      isTyping = true;
    }
  };
  const update = ({ value, min = "", max = "", step = "", placeholder = "" }) => {
    actual = value;
    Object.assign(input, { min, max, step, placeholder });
    if (!isTyping && input.value !== String(value)) input.value = value;
  };
  return { element: labelled(label, input), update };
}

function makeChoice(use, { label }) {
  const select = h("select", { "aria-label": label, onchange: () => use(select.value) });
  const update = ({ value, choices }) => {
    const shown = choices.includes(value) ? choices : [value, ...choices];
    if (String(shown) !== String([...select.options].map((option) => option.value)))
      select.replaceChildren(
        ...shown.map((words) => h("option", { value: words, disabled: !choices.includes(words) }, words || "choose…")),
      );
    select.value = value;
  };
  return { element: labelled(label, select), update };
}

const MAKERS = { button: makeButton, number: makeBox, text: makeBox, choice: makeChoice };

// The elements of one editor's controls, kept by id so that focus and typing survive each new view.
export class Controls {
  #made = new Map();
  #latest = new Map(); // each control as the last view described it
  #session;

  constructor(session) {
    this.#session = session;
  }

  #once(key, make) {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  #use(id, value) {
    return this.#latest.get(id).request ? this.#session.ask(id) : this.#session.use(id, value);
  }

  elementOf(control) {
    const { id, type } = control;
    this.#latest.set(id, control);
    const { element, update } = this.#once(`${type} ${id}`, () =>
      MAKERS[type]((value) => this.#use(id, value), control),
    );
    update(control);
    return element;
  }

  fill(parent, controls) {
    keepChildren(
      parent,
      controls.map((control) => this.elementOf(control)),
    );
    return parent;
  }

  panelOf({ title, words, rows }) {
    const [element, name, note] = this.#once(`panel ${title}`, () => [
      h("section.panel.stack"),
      h("h2", {}, title),
      h("p.faint.small"),
    ]);
    const lines = rows.map((controls) =>
      this.fill(
        this.#once(`row ${controls[0].id}`, () => h("div.row")),
        controls,
      ),
    );
    setText(note, words);
    keepChildren(element, [name, ...lines, note]);
    return element;
  }
}
