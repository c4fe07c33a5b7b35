// Taking a puzzle away: as a file, a picture, or a link that holds it.

import { post } from "./api.js";
import { button, errorLine, h, panel, row } from "./dom.js";
import { Work } from "./work.js";

const MOST_BYTES = 8 << 20; // a small link could otherwise unpack to any size

export function toBase64(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += 8192)
    text += String.fromCharCode(...bytes.subarray(start, start + 8192));
  return btoa(text);
}

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

async function through(transform, bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const parts = [];
  for (let chunk = await reader.read(), size = 0; !chunk.done; chunk = await reader.read()) {
    if ((size += chunk.value.length) > MOST_BYTES) throw new Error("the puzzle is too large for a link");
    parts.push(chunk.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

// A problem as the text of a link: JSON, deflated, in the Base64 of URLs.
async function packed(problem) {
  const bytes = await through(new CompressionStream("deflate"), JSON.stringify(problem));
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpacked(text) {
  try {
    const bytes = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(await through(new DecompressionStream("deflate"), bytes)));
  } catch {
    throw new Error("this link is damaged or cut short");
  }
}

function save({ name, base64 }) {
  const href = URL.createObjectURL(new Blob([fromBase64(base64)]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

// Has a job make the file, and shows its progress in `holder`. Resolves to the file, or to null after Cancel.
async function madeByJob(request, holder) {
  const bar = h("progress", { "aria-label": "Progress of the file" });
  const clock = h("span.faint.small");
  const work = new Work({
    onJob() {
      line.dataset.job = work.job;
      holder.append(line);
      line.scrollIntoView({ block: "nearest" });
    },
    onProgress() {
      if (work.fraction) bar.value = work.fraction;
      clock.textContent = work.words;
    },
    onReport: (file) => file,
  });
  const line = h(
    "div.row.middle",
    {},
    bar,
    clock,
    button("Cancel", () => work.cancel()),
  );
  return work.submit("page/file-job", { task: "file", ...request }).finally(() => line.remove());
}

export function sharePanel(session) {
  const buttons = row();
  const jobs = h("div.stack");
  const error = errorLine();
  const note = h("p.faint.small", { role: "status" });
  const link = h("input", { readOnly: true, hidden: true, "aria-label": "The link" });
  let shownFiles = "";

  function clear() {
    link.hidden = true;
    error.textContent = note.textContent = "";
  }

  // An action gets the state as it is once all edits have landed, and returns what there is to say.
  const guarded = (action) => async () => {
    const state = await session.settled();
    clear();
    note.textContent = "Making it…";
    try {
      note.textContent = await action(state);
    } catch (refusal) {
      error.textContent = refusal.message;
      note.textContent = "";
    }
  };
  const download = ({ id: control, label, is_job: isJob }) =>
    guarded(async (state) => {
      const request = { state, control };
      const file = await (isJob ? madeByJob({ ...request, filename: label }, jobs) : post("page/file", request));
      if (!file) return "It is cancelled.";
      save(file);
      return file.warnings.join("; ");
    });
  const copy = guarded(async ({ problem, version }) => {
    const address = `${location.origin}/#p${version}=${await packed(problem)}`;
    Object.assign(link, { value: address, hidden: false }).select();
    const [{ status }] = await Promise.allSettled([navigator.clipboard?.writeText(link.value) ?? Promise.reject()]);
    return status === "fulfilled" ? "The link is copied." : "Copy the link from the box.";
  });

  function show(files) {
    clear();
    if (JSON.stringify(files) === shownFiles) return;
    shownFiles = JSON.stringify(files);
    buttons.replaceChildren(button("Copy link", copy), ...files.map((file) => button(file.label, download(file))));
  }

  return { element: panel("Take it with you", buttons, link, note, jobs, error), show };
}
