// Builds elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (text, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, text);
export const row = (...children) => h("div.row", {}, ...children);
export const errorLine = () => h("p.error", { role: "alert" });
export const panel = (title, ...children) => h("section.panel.stack", {}, title && h("h2", {}, title), ...children);
export const labelled = (text, control) => h("label", {}, h("span", {}, text), control);
export const heading = (text) => h("h1", { tabIndex: -1 }, text);
export const imageSource = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;
export const picture = (svg, alt = "") => h("img.drawn", { src: imageSource(svg), alt, draggable: false });

// Like replaceChildren, but a child that stays is not touched, and so keeps the focus and what is typed in it.
export function keepChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

// A change alone is told to a screen reader, so the same words are not set again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// The element grows to fit its words, and then keeps that height, so that what is below it seldom moves.
export function neverShrink(element) {
  let width = 0;
  const hold = () => {
    if (width !== element.offsetWidth) element.style.minHeight = "";
    width = element.offsetWidth;
    if (element.offsetHeight) element.style.minHeight = `${element.getBoundingClientRect().height}px`;
  };
  new ResizeObserver(() => requestAnimationFrame(hold)).observe(element);
  return element;
}

export function speak(words) {
  document.getElementById("spoken").textContent = words;
}
