// Plays, pauses and steps through a sequence: solutions, or the moves of a search.

import { button, h } from "./dom.js";

export class Player {
  #timer = 0;
  #show = null;
  #pause = 0;
  #words = h("p.faint.small", { role: "status" });
  #slider = h("input", { type: "range", min: 0, "aria-label": "Position", oninput: () => this.#step(0) });
  #toggle = button("Play", () => this.#play(!this.#timer));
  element = h(
    "div.stack",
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

  // `show(step)` draws one step, and returns the words for it.
  open(length, pause, startsPlaying, show) {
    this.close();
    if (!length) return;
    [this.#show, this.#pause] = [show, pause];
    Object.assign(this.#slider, { max: length - 1, value: 0 });
    this.element.hidden = false;
    this.#move(0);
    this.#play(startsPlaying);
  }

  close() {
    this.#play(false);
    this.element.hidden = true;
  }

  #step(by) {
    this.#play(false);
    this.#move(by);
  }

  #move(by) {
    this.#slider.valueAsNumber += by;
    this.#words.textContent = this.#show(this.#slider.valueAsNumber);
    if (this.#slider.value === this.#slider.max) this.#play(false);
  }

  #play(isOn) {
    clearInterval(this.#timer);
    if (isOn && this.#slider.value === this.#slider.max) this.#slider.value = 0;
    this.#timer = isOn ? setInterval(() => this.#move(1), this.#pause) : 0;
    this.#toggle.textContent = isOn ? "Pause" : "Play";
  }
}
