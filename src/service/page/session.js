// The state of one puzzle, with its history. Events are handled one at a time, and after each the state is stored.

import { pause, post } from "./api.js";
import { keep, newId } from "./store.js";
import { Work } from "./work.js";

const MOST_UNDONE = 200;
const MOST_HISTORY_SIZE = 2e7; // characters, in all the states that Undo can bring back
const LARGEST_PICTURE = 3e5; // characters, on the puzzle's card in the gallery
const MOST_STROKES = 50; // in one request; the service takes no more
const RETRY_SECONDS = 1;
const TRY_LATER = [408, 429, 503]; // the statuses of a slow line, a busy service and one that is shutting down

// A problem with no `version` is of version 1, and the service migrates it.
export const recordOf = ({ problem, version, selection, reading, warnings = [] }) => ({
  id: newId(),
  state: { problem, version, selection },
  reading,
  past: [],
  future: [],
  warnings,
});

export class Session {
  #queue = Promise.resolve();
  #address = location.hash;
  #refusals = 0;
  #isClosed = false;
  #last = null; // the strokes or the step at the end of the queue, which more of the same may join
  strokes = []; // those that the service has not answered yet, in order
  waiting = 0;
  isOffline = false;
  showsHint = false;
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

  // Strokes that are made while the service is answering go to it together, so the wait does not grow with each.
  stroke(positions) {
    this.strokes.push(positions);
    if (this.#last?.count) {
      this.#last.count++;
      this.onchange();
      return this.#queue;
    }
    const batch = { count: 1 };
    this.#enqueue(() => this.#sendStrokes(batch));
    this.#last = batch;
    return this.#queue;
  }

  // If a change before it is refused, the puzzle is not the one that the user meant to ask about.
  ask(id) {
    const refusals = this.#refusals;
    return this.#enqueue(async () => {
      if (refusals !== this.#refusals) throw new Error(this.error);
      if (!this.#mayDropWork()) return;
      this.#dropWork();
      await this.#show({ control: id });
      const { request } = this.view; // there is none if the screen already held the answer
      if (request) this.#run((work) => work.start({ problem: this.record.state.problem, ...request }));
    });
  }

  // Of steps that wait one behind another, only the last needs to be shown.
  step(step) {
    if (this.#last?.isWaitingStep) {
      this.#last.step = step;
      return this.#queue;
    }
    const wanted = { step, isWaitingStep: true };
    this.#enqueue(() => {
      wanted.isWaitingStep = false;
      return this.#show({ state: { ...this.record.state, step: wanted.step } });
    });
    this.#last = wanted;
    return this.#queue;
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
      if (!this.record[from].length || !this.#mayDropWork()) return;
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
    this.#last = null;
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
    this.#take(await this.#post("page/view", event));
    this.showsHint = Boolean(event.report?.hint);
  }

  // The service answers as many of the strokes as it can. One that it refuses does not hold up the rest.
  async #sendStrokes(batch) {
    let refusal = null;
    const remove = (count) => {
      this.strokes.splice(0, count);
      batch.count -= count;
    };
    this.showsHint = false;
    while (batch.count) {
      const strokes = this.strokes.slice(0, Math.min(batch.count, MOST_STROKES));
      try {
        const answers = await this.#post("page/strokes", { strokes });
        remove(answers.every((answer) => this.#take(answer)) ? answers.length : batch.count);
      } catch (error) {
        refusal = error;
        remove(1);
      }
      this.onchange();
    }
    if (!refusal) return;
    await this.keep();
    throw refusal;
  }

  // These requests change nothing in the service, so it is safe to repeat one until the service is back.
  async #post(route, event) {
    for (; ; await pause(RETRY_SECONDS)) {
      try {
        const answer = await post(route, { state: this.record.state, ...event });
        this.isOffline = false;
        return answer;
      } catch (error) {
        const mayPass = error.isUnanswered || TRY_LATER.includes(error.status);
        this.isOffline = Boolean(mayPass && this.view && !this.#isClosed);
        if (!this.isOffline) throw error;
        this.onchange();
      }
    }
  }

  // Returns false, and changes nothing, if the user would rather keep the running work.
  #take({ state, view, change }) {
    if (change === "puzzle" && !this.#mayDropWork()) return false;
    if (change) Object.assign(this.record, { past: trimmed([...this.record.past, this.#snapshot()]), future: [] });
    if (change === "puzzle") {
      this.#dropWork();
      Object.assign(this.record, { warnings: [], reading: null });
    }
    this.record.state = state;
    this.view = view ?? this.view;
    return true;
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

  // Work that has become a job may have run for an hour, so no slip of the hand ends it.
  #mayDropWork() {
    return !this.work?.job || confirm("This ends the work that is still running. End it?");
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
