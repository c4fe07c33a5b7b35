// The state of one puzzle, with its history. Events are handled one at a time, and after each the state is stored.

import { post } from "./api.js";
import { keep, newId } from "./store.js";
import { Work } from "./work.js";

const MOST_UNDONE = 200;
const MOST_HISTORY_SIZE = 2e7; // characters, in all the states that Undo can bring back
const LARGEST_PICTURE = 3e5; // characters, on the puzzle's card in the gallery

// A problem with no `version` is of version 1, and the service migrates it.
export const recordOf = ({ problem, version, warnings = [] }) => ({
  id: newId(),
  state: { problem, version },
  past: [],
  future: [],
  warnings,
});

export class Session {
  #queue = Promise.resolve();
  #address = location.hash;
  #refusals = 0;
  #isClosed = false;
  waiting = 0;
  view = null;
  work = null;
  error = "";
  onchange = () => {};

  constructor(record) {
    this.record = record;
  }

  async open() {
    await this.#show({});
    if (this.record.job) this.#run((work) => work.follow(this.record.job));
  }

  close() {
    this.#isClosed = true;
    this.work?.leave();
  }

  // Uses the control with this id. Resolves to whether the service accepted that.
  use(control, value) {
    return this.#enqueue(() => this.#show({ control, value })).then(() => !this.error);
  }

  // If a change before it is refused, the puzzle is not the one that the user meant to ask about.
  ask({ id }) {
    const refusals = this.#refusals;
    return this.#enqueue(async () => {
      if (refusals !== this.#refusals) throw new Error(this.error);
      this.#dropWork();
      await this.#show({ control: id });
      const { request } = this.view; // there is none if the screen already held the answer
      if (request) this.#run((work) => work.start({ problem: this.record.state.problem, ...request }));
    });
  }

  step(step) {
    return this.#enqueue(() => this.#show({ state: { ...this.record.state, step } }));
  }

  undo() {
    return this.#restore("past", "future");
  }

  redo() {
    return this.#restore("future", "past");
  }

  cancel() {
    if (this.work?.job) return this.work.cancel();
    this.#dropWork();
    return this.onchange();
  }

  // The state, once all that is under way has happened.
  async settled() {
    await this.#queue;
    return this.record.state;
  }

  // From now on the puzzle has an address of its own.
  async keep() {
    const { title, boards } = this.view;
    const svg = boards[0]?.svg.length < LARGEST_PICTURE ? boards[0].svg : null;
    await keep(Object.assign(this.record, { title, svg }));
    if (this.#isClosed || location.hash !== this.#address) return;
    this.#address = `#puzzle=${this.record.id}`;
    history.replaceState(null, "", this.#address);
  }

  // Undo or redo: takes the last state from one stack, and puts the present one on the other.
  #restore(from, to) {
    return this.#enqueue(async () => {
      if (!this.record[from].length) return;
      const before = this.#snapshot();
      await this.#show({ state: JSON.parse(this.record[from].at(-1)) });
      this.#dropWork();
      this.record[from].pop();
      this.record[to].push(before);
    });
  }

  // For the history, without the report of work that has not ended.
  #snapshot() {
    return JSON.stringify({ ...this.record.state, ...(this.work && { report: null }) });
  }

  // Runs the task after all earlier ones, and then stores the state. A failure becomes `error`.
  #enqueue(task, clearsError = true) {
    this.waiting++;
    this.onchange();
    this.#queue = this.#queue
      .then(async () => {
        await task();
        if (clearsError) this.error = "";
        await this.keep();
      })
      .catch((error) => {
        this.error = error.message;
        this.#refusals++;
      })
      .then(() => {
        this.waiting--;
        this.onchange();
      });
    return this.#queue;
  }

  // Sends the state with what happened, and takes the next state and its view.
  async #show(event) {
    const { state, view, change } = await post("page/view", { state: this.record.state, ...event });
    if (change) Object.assign(this.record, { past: trimmed([...this.record.past, this.#snapshot()]), future: [] });
    if (change === "puzzle") {
      this.#dropWork();
      this.record.warnings = [];
    }
    this.record.state = state;
    this.view = view;
  }

  // Starts or follows work. Once other work has taken its place, what it reports is ignored.
  #run(task) {
    const ifCurrent = (then) => this.#enqueue(() => this.work === work && then(), false);
    const end = () => (this.work = this.record.job = null);
    const work = new Work({
      onProgress: () => this.onchange(),
      onJob: () => ifCurrent(() => (this.record.job = work.job)),
      onReport: (report, isFinal) =>
        ifCurrent(async () => {
          const showing = { report, is_final: isFinal };
          if (!isFinal) return this.#show(showing).catch(() => {}); // the service may be restarting, and more will come
          this.work = null;
          await this.#show(showing);
          return end(); // only now, so that if that failed, a reload asks the job again
        }),
    });
    this.work = work;
    task(work).catch((error) =>
      ifCurrent(() => {
        end();
        if (!this.#isClosed) throw error;
      }),
    );
  }

  // Its answer would be to another puzzle, or another question.
  #dropWork() {
    this.work?.cancel();
    this.work?.leave();
    this.work = this.record.job = null;
  }
}

// The latest states that fit the limits, but at least two.
function trimmed(past) {
  let room = MOST_HISTORY_SIZE;
  const fitting = past.toReversed().filter((state) => (room -= state.length) > 0).length;
  return past.slice(-Math.max(2, Math.min(MOST_UNDONE, fitting)));
}
