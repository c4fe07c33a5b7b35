// The status line, and the one piece of work that may be running behind it.

import { call, events, post } from "./api.js";
import { button, errorLine, h } from "./dom.js";
import { details, verdict } from "./words.js";

const QUICK_SECONDS = 0.4;

export class Work {
  #current = null;
  #words = h("div.status", { role: "status" });
  #bar = h("progress", { "aria-label": "Progress" });
  #clock = h("span.faint.small");
  #busy = h(
    "div.row.middle",
    { hidden: true },
    this.#bar,
    this.#clock,
    button("Cancel", () => this.#cancel()),
  );
  #error = errorLine();
  element = h("div", {}, this.#words, this.#busy, this.#error);

  say(headline, more = "", mood = "") {
    this.#words.className = `status ${mood}`;
    this.#words.replaceChildren(h("strong", {}, headline), h("span.faint.small", {}, more));
  }

  report(problem, result) {
    const mood = result.status === "infeasible" ? "bad" : result.stopped || result.status === "unknown" ? "" : "good";
    this.say(verdict(problem, result), details(result), mood);
  }

  // Call this whenever the puzzle changes. What was running is stopped, and its answer is never shown.
  drop() {
    const work = this.#current;
    this.#current = null;
    work?.aborter.abort();
    if (work?.job) call("DELETE", work.job).catch(() => {});
    this.#busy.hidden = true;
    this.#error.textContent = "";
  }

  #cancel() {
    const work = this.#current;
    if (work?.job) {
      call("DELETE", work.job).catch(() => {});
    } else {
      this.drop();
      this.say("Cancelled");
    }
  }

  // Runs a request to any route. `show` gets the answer, unless something else has happened meanwhile.
  ask(route, request, show, errorElement) {
    return this.#run((work) => post(route, request, work.aborter.signal), show, errorElement);
  }

  // Solves, at once if that is quick and otherwise as a job. `show` also gets each answer on the way.
  solve(request, show, { isLong = false } = {}) {
    return this.#run(async (work) => {
      if (!isLong) {
        const quick = await post("solve", { ...request, time_limit: QUICK_SECONDS }, work.aborter.signal);
        if (!quick.stopped) return quick;
        if (this.#current === work && quick.solution) show(quick);
      }
      return this.#follow(work, request, show);
    }, show);
  }

  async #follow(work, request, show) {
    const submit = (seconds) => post("jobs", { time_limit: seconds, ...request });
    const { id } = await submit(3600).catch((error) =>
      error.place === "time_limit" ? submit(undefined) : Promise.reject(error),
    );
    work.job = `/v1/jobs/${id}`;
    if (this.#current !== work) return call("DELETE", work.job);
    for await (const [name, data] of events(`${work.job}/events`, work.aborter.signal)) {
      if (this.#current !== work) break;
      if (name === "state") this.#clock.textContent = data.state;
      if (name === "result") show(data);
      if (name === "progress") this.#clock.textContent = `${data.seconds.toFixed(0)} s`;
      if (name === "progress" && data.fraction) this.#bar.value = data.fraction;
      if (name === "end" && data.state === "failed") throw new Error(data.error);
      if (name === "end") return data.result ?? { status: "unknown", seconds: 0, reason: "the job was cancelled" };
    }
    throw new Error("the service stopped before the work was done");
  }

  async #run(task, show, errorElement = this.#error) {
    this.drop();
    const work = { aborter: new AbortController(), job: null };
    this.#current = work;
    errorElement.textContent = this.#clock.textContent = "";
    this.#bar.removeAttribute("value");
    setTimeout(() => this.#current === work && (this.#busy.hidden = false), 250);
    const [outcome] = await Promise.allSettled([task(work)]);
    if (this.#current !== work) return;
    this.#current = null;
    this.#busy.hidden = true;
    if (outcome.status === "fulfilled") show(outcome.value);
    else errorElement.textContent = outcome.reason.message;
  }
}
