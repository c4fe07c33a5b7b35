// Taking a puzzle away: as a file, a picture, or a link that holds it.

import { post } from "./api.js";
import { button, errorLine, h, panel, row } from "./dom.js";

const LONGEST = 8 << 20;

export function toBase64(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192)
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  return btoa(text);
}

async function through(transform, bytes) {
  const [reader, parts] = [new Blob([bytes]).stream().pipeThrough(transform).getReader(), []];
  for (let chunk = await reader.read(), size = 0; !chunk.done; chunk = await reader.read()) {
    if ((size += chunk.value.length) > LONGEST) throw new Error("the puzzle is too large for a link");
    parts.push(chunk.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

async function packed(problem) {
  const bytes = await through(new CompressionStream("deflate"), JSON.stringify(problem));
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpacked(text) {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return JSON.parse(new TextDecoder().decode(await through(new DecompressionStream("deflate"), bytes)));
  } catch {
    throw new Error("this link is damaged or cut short");
  }
}

export function sharePanel(currentProblem, currentAnswer) {
  const [error, link, note] = [
    errorLine(),
    h("input", { readOnly: true, hidden: true, "aria-label": "The link" }),
    h("p.faint.small", { role: "status" }),
  ];
  const guarded = (action) => async () => {
    error.textContent = "";
    await action().catch((refusal) => (error.textContent = refusal.message));
  };
  const download = (to, type) =>
    guarded(async () => {
      const problem = currentProblem();
      const { text } = await post("export", { problem, to, answer: to === "svg" ? currentAnswer() : undefined });
      const href = URL.createObjectURL(new Blob([text], { type }));
      h("a", {
        href,
        download: `${(problem.name ?? problem.kind).toLowerCase().replace(/[^a-z0-9]+/g, "-")}.${to}`,
      }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10_000);
    });
  const copy = guarded(async () => {
    Object.assign(link, { value: `${location.origin}/#p=${await packed(currentProblem())}`, hidden: false }).select();
    const isCopied = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    note.textContent = isCopied ? "The link is copied." : "Copy the link from the box.";
  });
  const buttons = row(
    button("Puzzle file", download("toml", "application/toml")),
    button("Picture", download("svg", "image/svg+xml")),
    button("Copy link", copy),
  );
  return {
    element: panel("Take it with you", h("div", {}, buttons, note, error), link),
    clear() {
      link.hidden = true;
      note.textContent = "";
    },
  };
}
