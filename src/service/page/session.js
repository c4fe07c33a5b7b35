// The one state of a puzzle, with its history. All that happens to it takes its turn, and is then kept.

import { post } from "./api.js";
import { keep, newId } from "./store.js";
import { Work } from "./work.js";

const [MOST_UNDONE, MOST_HISTORY_SIZE, LARGEST_PICTURE] = [200, 2e7, 3e5];

export const recordOf = ({ problem, warnings = [] }) => ({
  id: newId(),
  state: { problem },
  past: [],
  future: [],
  warnings,
});

export class Session {
  #turns = Promise.resolve();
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

  use(control, value) {
    return this.#inTurn(() => this.#show({ control, value }));
  }

  // If a change before it is refused, the puzzle is not the one that the user meant to ask about.
  ask({ label, request }) {
    const refusals = this.#refusals;
    return this.#inTurn(async () => {
      if (refusals !== this.#refusals) throw new Error(this.error);
      this.#dropWork();
      await this.#show({ control: label });
      this.#run((work) => work.start({ problem: this.record.state.problem, ...request }));
    });
  }

  step(step) {
    return this.#inTurn(() => this.#show({ state: { ...this.record.state, step } }));
  }

  undo() {
    return this.#travel("past", "future");
  }

  redo() {
    return this.#travel("future", "past");
  }

  cancel() {
    if (this.work?.job) return this.work.cancel();
    this.#dropWork();
    return this.onchange();
  }

  // The state, once all that is under way has happened.
  async settled() {
    await this.#turns;
    return this.record.state;
  }

  // From now on the puzzle has an address of its own.
  async keep() {
    const { title, boards } = this.view;
    const svg = boards[0]?.svg.length < LARGEST_PICTURE ? boards[0].svg : null;
    await keep({ ...this.record, title, svg });
    if (location.hash === this.#address) history.replaceState(null, "", `#puzzle=${this.record.id}`);
  }

  #travel(from, to) {
    return this.#inTurn(async () => {
      if (!this.record[from].length) return;
      const { problem, hand } = this.record.state;
      await this.#show({ state: this.record[from].at(-1) });
      this.#dropWork();
      this.record[from].pop();
      this.record[to].push({ problem, hand });
    });
  }

  #inTurn(task, clearsError = true) {
    this.waiting++;
    this.onchange();
    this.#turns = this.#turns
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
    return this.#turns;
  }

  async #show(event) {
    const { problem, hand } = this.record.state;
    const { state, view, is_edit: isEdit } = await post("page/view", { state: this.record.state, ...event });
    if (isEdit) {
      this.#dropWork();
      Object.assign(this.record, { past: trimmed([...this.record.past, { problem, hand }]), future: [], warnings: [] });
    }
    [this.record.state, this.view] = [state, view];
  }

  #run(task) {
    const ifCurrent = (then) => this.#inTurn(() => this.work === work && then(), false);
    const end = () => (this.work = this.record.job = null);
    const work = new Work({
      onProgress: () => this.onchange(),
      onJob: () => ifCurrent(() => (this.record.job = work.job)),
      onReport: (report, isFinal) =>
        ifCurrent(() => {
          if (isFinal) end();
          return this.#show({ report, is_final: isFinal });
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

function trimmed(past) {
  const room = Math.floor(MOST_HISTORY_SIZE / JSON.stringify(past.at(-1)).length);
  return past.slice(-Math.max(2, Math.min(MOST_UNDONE, room)));
}
