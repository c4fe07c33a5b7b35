// Builds elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const button = (text, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, text);
export const row = (...children) => h("div.row", {}, ...children);
export const errorLine = () => h("p.error", { role: "alert" });
export const panel = (title, ...children) => h("section.panel.stack", {}, title && h("h2", {}, title), ...children);
export const labelled = (text, control) => h("label", {}, text, control);

export function select(choices, value, onchange) {
  const options = choices.map((choice) => h("option", { value: choice }, choice));
  return h(
    "select",
    { onchange: (event) => onchange(event.target.value) },
    options.map((option) => {
      option.selected = option.value === value;
      return option;
    }),
  );
}

export function numberInput(value, min, max, onchange) {
  const input = h("input", { type: "number", value, min, max, required: true });
  input.onchange = () => input.reportValidity() && onchange(input.valueAsNumber);
  return input;
}

// Buttons of which one is pressed. `choices` maps each value to its text.
export function toggles(label, choices, value, onchange) {
  const buttons = Object.entries(choices).map(([choice, text]) => {
    const each = button(text, () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === each);
      onchange(choice);
    });
    each.setAttribute("aria-pressed", choice === value);
    return each;
  });
  return h("div.row", { role: "group", "aria-label": label }, buttons);
}

export function speak(words) {
  document.getElementById("spoken").textContent = words;
}

export const range = (length) => Array.from({ length }, (_, index) => index);
export const chunks = (items, size) =>
  range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));
