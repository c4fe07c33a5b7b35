// Shows what the address asks for, and takes what is pasted or dropped anywhere on the page.

import { call, post } from "./api.js";
import { workbench } from "./bench.js";
import { h } from "./dom.js";
import { cards, gallery } from "./gallery.js";
import { openForm } from "./open.js";
import { unpacked } from "./share.js";

const main = document.querySelector("main");
let [bundled, opened, current, visits] = [null, [], null, 0];

const form = openForm((entries) => {
  opened = entries;
  location.hash = entries.length > 1 ? "opened" : "opened=0";
});

async function problems() {
  bundled ??= await call("GET", "/v1/problems");
  return bundled;
}

async function fresh(kind) {
  if (kind !== "tiling") return post("generate", { kind, seed: crypto.getRandomValues(new Uint32Array(1))[0] });
  return (await post("read", { problem: { kind, size: [6, 10], pieces: "pentominoes" } }))[0];
}

async function screenFor(name, value) {
  if (name === "open" || (name === "opened" && !opened.length)) return form;
  if (name === "opened" && !value)
    return {
      element: h(
        "div.stack",
        {},
        h("h1", { tabIndex: -1 }, `${opened.length} puzzles`),
        cards(opened, (_, index) => `#opened=${index}`),
      ),
    };
  const finders = {
    opened: () => opened[value],
    new: () => fresh(value),
    problem: async () => (await problems()).find(({ source }) => source === value),
    p: async () => (await post("read", { problem: await unpacked(value) }))[0],
  };
  if (!Object.hasOwn(finders, name)) return { element: gallery(await problems()) };
  const entry = await finders[name]();
  if (!entry) throw new Error("there is no such puzzle");
  return { entry };
}

async function route() {
  const [visit, [name, value]] = [++visits, location.hash.slice(1).split("=")];
  const screen = await screenFor(name, value).catch((error) => ({
    element: h("p.error", { role: "alert" }, error.message),
  }));
  if (visit !== visits) return;
  current?.close?.();
  document.title = "Xomino";
  current = screen.entry ? workbench(screen.entry) : screen;
  main.replaceChildren(current.element);
  if (visit > 1) main.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function take(given) {
  location.hash = "open";
  form.take(given);
}

addEventListener("hashchange", route);
addEventListener("pagehide", () => current?.close?.());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const canvas of document.querySelectorAll("canvas")) canvas.dispatchEvent(new Event("themechange"));
});
document.addEventListener("paste", (event) => {
  if (!event.target.closest?.("input, textarea"))
    take(event.clipboardData.files[0] ?? event.clipboardData.getData("text"));
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") take(event.dataTransfer.files[0] ?? event.dataTransfer.getData("text"));
  });
}
route();
