// Plays, pauses and steps through a sequence: solutions, or the moves of a search or of a disassembly.

import { pause } from "./api.js";
import { button, h, neverShrink, setText } from "./dom.js";

export class Player {
  #steps = null;
  #run = null;
  #unanswered = 0; // steps asked for; while there are any, the slider is ahead of the view
  #go;
  #words = h("p.faint.small", { role: "status" });
  #slider = h("input", { type: "range", min: 0, "aria-label": "Position", onchange: () => this.#step(0) });
  #toggle = button("Run", () => this.#play(!this.#run));
  element = h(
    "div.stack.player",
    { hidden: true },
    h(
      "div.row.middle",
      {},
      button("Back", () => this.#step(-1)),
      this.#toggle,
      button("Step", () => this.#step(1)),
      this.#slider,
    ),
    this.#words,
  );

  // `go(step)` settles once that step is shown.
  constructor(go) {
    this.#go = go;
    neverShrink(this.#words);
  }

  show(steps) {
    const isNew = !this.#steps;
    this.#steps = steps;
    this.element.hidden = !steps;
    if (!steps) return this.stop();
    this.#slider.max = steps.length - 1;
    if (!this.#unanswered) this.#slider.value = steps.step;
    setText(this.#words, steps.words);
    return isNew && steps.starts_playing && !steps.step && this.#play(true);
  }

  stop() {
    this.#run = null;
    setText(this.#toggle, "Run");
  }

  async #step(by) {
    this.stop();
    this.#slider.valueAsNumber += by;
    this.#unanswered++;
    await this.#go(this.#slider.valueAsNumber);
    if (!--this.#unanswered && this.#steps) this.#slider.value = this.#steps.step;
  }

  async #play(isOn) {
    this.stop();
    if (!isOn) return;
    const run = (this.#run = {});
    const { length, step: first, pause: seconds } = this.#steps;
    setText(this.#toggle, "Pause");
    for (let step = (first + 1) % length; step < length && this.#run === run; step++)
      await Promise.all([this.#go(step), pause(seconds)]);
    if (this.#run === run) this.stop();
  }
}
