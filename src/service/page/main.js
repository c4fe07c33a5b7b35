// Shows what the address asks for, and takes what is pasted or dropped anywhere on the page.

import { post } from "./api.js";
import { editorScreen } from "./editor.js";
import { button, h, heading, row } from "./dom.js";
import { batch, gallery } from "./gallery.js";
import { watchJobs } from "./jobs.js";
import { addressIn, openForm } from "./open.js";
import { recordOf, Session } from "./session.js";
import { unpacked } from "./share.js";
import * as store from "./store.js";

const main = document.querySelector("main");
let bundled = null;
let current = null; // the screen in sight
let visits = 0; // counts changes of the address, so that a slow screen does not replace a later one

const form = openForm(async ({ cards, has_more: hasMore }) => {
  const title = hasMore ? `The first ${cards.length} puzzles` : `${cards.length} puzzles`;
  const record =
    cards.length > 1 ? { id: store.newId(), cards, title } : { ...recordOf(cards[0]), title: cards[0].title };
  await store.keep({ ...record, svg: cards[0].svg });
  location.hash = `${record.cards ? "file" : "puzzle"}=${record.id}`;
});

async function bundledCards() {
  bundled ??= await post("page/gallery", {});
  return bundled;
}

function found(thing) {
  if (!thing) throw new Error("there is no such puzzle in this browser; to pass one on, use Copy link");
  return thing;
}

async function editor(record) {
  const session = new Session(record);
  await session.open();
  return { ...editorScreen(session), session };
}

// Always the same puzzle of its kind, so that the address means one thing. Its editor deals others.
async function fresh(kind) {
  if (kind === "tiling") return editor(recordOf({ problem: { kind, size: [6, 10], pieces: "pentominoes" } }));
  const what = kind === "sticks" ? { kind: "tiling", grid: "sticks", size: [3, 3] } : { kind };
  return editor(recordOf(await post("generate", { ...what, seed: 1 })));
}

function blank() {
  const problem = { kind: "flip", board: Array(5).fill("00000") };
  return editor(recordOf({ problem, version: 2, selection: { tool: "paint" } }));
}

function failure(error) {
  const ways = row(button("Try again", route, ".primary"), h("a", { href: "#" }, "Go to the gallery"));
  ways.classList.add("middle");
  ways.lastChild.hidden = !location.hash;
  const cause = h("p.error", { role: "alert" }, error.message);
  return { element: h("div.stack", {}, heading("This cannot be shown"), cause, ways) };
}

async function ofFile(value) {
  const [id, index] = value.split("/");
  const record = found(await store.find(id));
  return index ? editor(recordOf(found(record.cards[index]))) : { element: batch(record) };
}

// A puzzle that is only looked at keeps the address it came by. The first change gives it one of its own.
const SCREENS = {
  open: async () => form,
  checks: async () => {
    form.expectFormat("checks");
    return form;
  },
  new: fresh,
  blank,
  file: ofFile,
  puzzle: async (id) => editor(found(await store.find(id))),
  problem: async (path) => editor(recordOf(found((await bundledCards()).find(({ source }) => source === path)))),
  p: async (packed) => editor(recordOf({ problem: await unpacked(packed), version: 1 })),
  p2: async (packed) => editor(recordOf({ problem: await unpacked(packed), version: 2 })),
};

const home = async () => ({ element: gallery(await bundledCards(), await store.all().catch(() => [])) });

async function route() {
  const visit = ++visits;
  const [name, value = ""] = location.hash.slice(1).split("=");
  current?.close?.();
  main.inert = true;
  const screen = await (Object.hasOwn(SCREENS, name) ? SCREENS[name](value) : home()).catch(failure);
  if (visit !== visits) {
    screen.close?.();
    return;
  }
  current = screen;
  document.title = "Xomino";
  main.inert = false;
  main.replaceChildren(screen.element);
  scrollTo(0, 0);
  screen.show?.();
  if (visit > 1) main.querySelector("h1")?.focus({ preventScroll: true });
}

function take(transfer) {
  const text = transfer.getData("text");
  if (addressIn(text)) location.assign(addressIn(text));
  else if (transfer.files.length) form.takeFiles([...transfer.files]);
  else if (text.trim()) form.takeText(text);
}

addEventListener("hashchange", route);
addEventListener("beforeunload", (event) => current?.session?.strokes.length && event.preventDefault());
document.addEventListener("paste", (event) => {
  if (!event.target.closest?.("input, textarea")) take(event.clipboardData);
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") take(event.dataTransfer);
  });
}
route();
watchJobs(document.getElementById("jobs"), () => current?.session?.work?.job);
