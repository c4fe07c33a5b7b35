// The screen of one puzzle. It shows the view that the service made, and has no words or rules of its own.

import { Controls, historyKey } from "./controls.js";
import { button, errorLine, h, heading, keepChildren, neverShrink, picture, row, setText } from "./dom.js";
import { Player } from "./player.js";
import { sharePanel } from "./share.js";
import { Solid } from "./solid.js";
import { Stage } from "./stage.js";

// Seconds, at the two ends of a comparison's bar.
const FASTEST = 1e-4;
const SLOWEST = 5;

const OFFLINE = "the service does not answer; trying again, and your clicks are kept";

function statusLine(session) {
  const headline = h("strong");
  const detail = h("span.faint");
  const error = errorLine();
  const bar = h("progress", { "aria-label": "Progress" });
  const clock = h("span.faint.small");
  const busy = h(
    "div.row.middle.busy",
    {},
    bar,
    clock,
    button("Cancel", () => session.cancel()),
  );
  const reread = h("a", { href: "#open" }, "Read it another way");
  const words = h("div.status", { role: "status" }, headline, h("span.small", {}, detail, " ", reread));

  function show() {
    const { work, view, record } = session;
    const isUnanswered = work && !record.state.report;
    words.className = `status ${work ? "" : view.status.mood}`;
    setText(headline, isUnanswered ? "Working…" : view.status.headline);
    const reading = !record.state.report && record.reading; // of a pasted board, until it is solved or changed
    setText(detail, reading || view.status.detail);
    reread.hidden = !reading;
    detail.parentElement.hidden = Boolean(work || session.error || session.isOffline);
    setText(error, session.isOffline ? OFFLINE : session.error);
    setText(clock, work?.words ?? "");
    busy.hidden = !work;
    if (work?.fraction) bar.value = work.fraction;
    else bar.removeAttribute("value");
  }

  return { element: neverShrink(h("div.saying", { tabIndex: -1 }, words, busy, error)), show };
}

// The headline is repeated, since on a phone the status is a screen away.
function comparisonTable({ comparison: rows, status }) {
  const lines = rows.map(({ backend, answer, time, seconds, rank }) => {
    const name = h("th", { scope: "row" }, backend);
    // A backend that fell short may have a whole sentence to say why, which needs the width.
    if (seconds === null) return h("tr", {}, name, h("td", { colSpan: 3 }, answer, h("p.faint", {}, time)));
    const bar = h("div.bar");
    const share = Math.log(Math.max(seconds / FASTEST, 1)) / Math.log(SLOWEST / FASTEST);
    bar.style.width = `${Math.min(100, Math.max(3, 100 * share))}%`;
    const cells = [h("td", {}, answer), h("td", {}, time, bar), h("td", {}, String(rank ?? ""))];
    return h("tr", {}, name, cells);
  });
  const head = h(
    "tr",
    {},
    ["Backend", "Answer", "Time (log scale)", "Rank"].map((name) => h("th", { scope: "col" }, name)),
  );
  return h("table", { "aria-label": "The backends compared" }, h("caption", {}, status.headline), head, lines);
}

export function editorScreen(session) {
  const controls = new Controls(session);
  const status = statusLine(session);
  const share = sharePanel(session);
  const solid = new Solid();
  const stage = new Stage((positions) => session.stroke(positions));
  const player = new Player((step) => session.step(step));
  const undo = button("Undo", () => session.undo());
  const redo = button("Redo", () => session.redo());
  const title = heading("");
  const help = h("p.faint.small.told");
  const legend = h("div.legend");
  const actions = h("div.row.actions");
  const tools = h("div.row.tools", { role: "group", "aria-label": "Tool" });
  const extras = h("div.figures");
  const warnings = h("div.stack");
  const side = h("div.stack");
  const about = h("p.faint.small");
  const compared = h("section.panel", { tabIndex: -1 });
  let shown = null;

  function showView(view) {
    setText(title, view.title);
    document.title = `${view.title} · Xomino`;
    controls.fill(actions, view.actions);
    controls.fill(tools, view.tools);
    setText(help, view.tool?.help ?? "");
    help.hidden = !view.tool || !view.boards.length;
    legend.replaceChildren(...view.legend.map(({ svg, words }) => h("span", {}, picture(svg), words)));
    extras.replaceChildren(...view.figures.map((svg) => picture(svg, "A figure")));
    compared.replaceChildren(view.comparison.length ? comparisonTable(view) : "");
    compared.hidden = !view.comparison.length;
    setText(about, view.description);
    const allWarnings = new Set([...session.record.warnings, ...view.warnings]);
    warnings.replaceChildren(...[...allWarnings].map((words) => h("p.warning", {}, words)));
    solid.show(view.solid);
    player.show(view.steps);
    share.show(view.files);
  }

  // A comparison stands below the button that asks for it.
  function showPanels(panels) {
    const after = session.view.panels.findIndex(({ rows }) => rows.flat().some(({ request }) => request)) + 1;
    keepChildren(side, [...panels.toSpliced(after, 0, compared), share.element]);
  }

  // While changes wait their turn, the boxes keep what was typed; after the last, they show what the puzzle has.
  function show() {
    const { view, record, waiting } = session;
    const isNew = view !== shown;
    const focused = document.activeElement;
    element.ariaBusy = waiting > 0;
    undo.disabled = !record.past.length && !waiting;
    redo.disabled = !record.future.length && !waiting;
    const before = shown;
    shown = view;
    if (isNew) showView(view);
    status.show();
    if (isNew) stage.show(view.boards);
    // What waits its turn may be a change of tool. A tool that does not drag takes a stroke's first cell.
    stage.drags = Boolean(view.tool?.drags) || waiting > 0;
    stage.showPending(session.strokes.flat());
    if (!waiting) showPanels(view.panels.map((each) => controls.panelOf(each)));
    if (isNew && before) reveal(before, view);
    // A button that has just gone would leave the keyboard nowhere.
    if (!focused.checkVisibility()) actions.firstChild?.focus({ preventScroll: true });
  }

  // What a button far from the board has called up, such as an answer or the pad, may be out of sight.
  function reveal(before, view) {
    const hasChanged = (part) => part(before) !== part(view);
    const held = (each) => each.tools.find(({ pressed }) => pressed)?.id;
    const isAsking = session.work && !session.record.state.report;
    const sight = { block: "nearest" };
    if (view.comparison.length && !before.comparison.length) revealComparison();
    else if (session.showsHint) stage.revealNews();
    else if (hasChanged((each) => each.actions[0]?.id) || isAsking) revealAnswer();
    else if (hasChanged(held)) tools.scrollIntoView(sight);
  }

  // The keyboard comes along if its button is left below the window, so that Tab goes on from what is in sight.
  function revealAnswer() {
    actions.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    if (focused.matches("button:focus-visible") && focused.getBoundingClientRect().top > innerHeight)
      status.element.focus({ preventScroll: true });
  }

  function revealComparison() {
    compared.scrollIntoView({ block: "nearest" });
    if (document.activeElement === status.element) compared.focus({ preventScroll: true });
  }

  function onkeydown(event) {
    const command = historyKey(event);
    if (!command || event.defaultPrevented || event.target.closest("dialog")) return;
    event.preventDefault();
    if (command === "undo") session.undo();
    else session.redo();
  }

  const top = h("div.top", {}, title, row(undo, redo));
  const below = h("div.below", {}, legend, stage.zoomButtons);
  const parts = [actions, status.element, tools, help, stage.element, below, warnings, solid.element];
  const main = h("section.panel.stack.main", {}, parts, player.element, extras, about);
  const element = h("div", {}, top, h("div.editor", {}, main, side));
  new ResizeObserver(() => main.style.setProperty("--height", `${main.offsetHeight}px`)).observe(main);
  session.onchange = show;
  document.addEventListener("keydown", onkeydown);
  return {
    element,
    show,
    close() {
      document.removeEventListener("keydown", onkeydown);
      session.onchange = () => {};
      player.stop();
      session.close();
    },
  };
}
