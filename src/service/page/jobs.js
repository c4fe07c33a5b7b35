// The service's jobs that run or wait, in a corner of every screen, each with Cancel.

import { call, pause } from "./api.js";
import { button, h, keepChildren, setText } from "./dom.js";

const POLL_SECONDS = 2;

// `ownJob()` is the one that the screen shows for itself; so is one that has an element with its `data-job`.
export async function watchJobs(element, ownJob) {
  const lines = new Map();

  const isOnScreen = (id) => id === ownJob() || document.querySelector(`[data-job="${id}"]`);

  function lineOf({ id, state, task, name, progress }) {
    const cancel = () =>
      call("DELETE", `/v1/jobs/${id}`).then(
        () => lines.get(id)?.remove(),
        () => {},
      );
    if (!lines.has(id)) lines.set(id, h("li", {}, h("span"), button("Cancel", cancel)));
    const time = progress ? `, ${progress.seconds.toFixed(0)} s` : "";
    setText(lines.get(id).firstChild, `${name ?? "A puzzle"}: ${task} (${state}${time})`);
    return lines.get(id);
  }

  for (; ; await pause(POLL_SECONDS)) {
    if (document.hidden) continue;
    const jobs = await call("GET", "/v1/jobs", null, { mayAsk: false }).catch(() => []);
    for (const id of lines.keys()) if (!jobs.some((job) => job.id === id)) lines.delete(id);
    keepChildren(element, jobs.filter(({ id }) => !isOnScreen(id)).map(lineOf));
  }
}
