// One piece of work: answered at once if that is quick, and otherwise followed as a job until it ends.

import { call, pause, post } from "./api.js";

const QUICK_SECONDS = 0.4;
const JOB_SECONDS = 3600;
const POLL_SECONDS = 0.25;

export class Work {
  #aborter = new AbortController();
  #listener;
  job = null;
  words = "";
  fraction = null;

  // The listener has `onProgress()`, `onJob()` and `onReport(report, isFinal)`.
  constructor(listener) {
    this.#listener = listener;
  }

  get #isAbandoned() {
    return this.#aborter.signal.aborted;
  }

  async start(request) {
    if (request.task === "sample") request.seed = crypto.getRandomValues(new Uint32Array(1))[0];
    if (request.task !== "compare") {
      const options = { signal: this.#aborter.signal };
      const quick = await post("solve", { ...request, time_limit: QUICK_SECONDS }, options);
      // An answer that the quick try cut short would speak of a limit that the user never set.
      if (!quick.stopped) return this.#listener.onReport(quick, true);
    }
    return this.submit("jobs", request);
  }

  // Queues a job by this route, and follows it.
  async submit(route, request) {
    const submit = (seconds) => post(route, { time_limit: seconds, ...request });
    const { id } = await submit(JOB_SECONDS).catch((error) => {
      if (error.field !== "time_limit") throw error;
      return submit(undefined); // the service allows less, so its default holds
    });
    this.job = id;
    if (this.#isAbandoned) return this.cancel();
    this.#listener.onJob();
    return this.follow(id);
  }

  // Asking again and again also outlasts a restart of the service, which then runs the job anew.
  async follow(id) {
    this.job = id;
    for (let last = "null"; !this.#isAbandoned; await pause(POLL_SECONDS)) {
      const job = await call("GET", `/v1/jobs/${id}`).catch((error) => (error.status ? Promise.reject(error) : null));
      if (this.#isAbandoned) break;
      if (job?.state === "failed") throw new Error(job.error);
      if (job && !["queued", "running"].includes(job.state)) return this.#listener.onReport(job.result, true);
      this.#showProgress(job);
      const latest = JSON.stringify(job?.result ?? null);
      if (job?.result && latest !== last) {
        last = latest;
        await this.#listener.onReport(job.result, false);
      }
    }
    return null;
  }

  #showProgress(job) {
    const { seconds = 0, fraction = null } = job?.progress ?? {};
    const waiting = job ? "Waiting for other jobs to end" : "The service does not answer; trying again";
    this.words = job?.state === "running" ? `${seconds.toFixed(0)} s` : waiting;
    this.fraction = fraction;
    this.#listener.onProgress();
  }

  // The job ends with its best answer so far, which `follow` still brings.
  cancel() {
    return this.job && call("DELETE", `/v1/jobs/${this.job}`).catch(() => {});
  }

  // No more is heard of it. Its job goes on.
  leave() {
    this.#aborter.abort();
  }
}
