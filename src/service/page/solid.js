// Pieces in space, which can be turned and pulled apart. The service sends their faces, or the centers of their balls.

import { h, labelled, row } from "./dom.js";

const WIDTH = 960;
const HEIGHT = 760;
const INK = "#1b2130";
const NEEDLE = 70; // the length of the compass's arms

const mean = (points) => [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const plus = (point, step, times = 1) => point.map((value, axis) => value + times * step[axis]);

// The direction at right angles to a face that points away from `inside`, with a length of 1.
function normal([first, second, third], inside) {
  const [[ax, ay, az], [bx, by, bz]] = [second, third].map((corner) => plus(corner, first, -1));
  const across = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
  const side = Math.sign(plus(first, inside, -1).reduce((sum, value, axis) => sum + value * across[axis], 0));
  return plus([0, 0, 0], across, side / Math.hypot(...across));
}

// Browsers draw a font of less than a pixel badly, so a large one is scaled down.
function write(pen, words, x, y, height, width) {
  const size = 40;
  pen.save();
  pen.transform(height / size, 0, 0, height / size, x, y);
  Object.assign(pen, { font: `600 ${size}px sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: INK });
  pen.fillText(words, 0, 0, (width * size) / height);
  pen.restore();
}

export class Solid {
  #solid = null;
  #slider = (min, max, value) => h("input", { type: "range", min, max, value, oninput: () => this.#draw() });
  #turn = this.#slider(-180, 180, 25);
  #tilt = this.#slider(-90, 90, 30);
  #apart = this.#slider(0, 100, 40);
  #canvas = h("canvas.solid", {
    width: WIDTH,
    height: HEIGHT,
    role: "img",
    "aria-label": "The solid",
    onpointermove: (event) => event.buttons && this.#drag(event),
  });
  element = h(
    "figure",
    { hidden: true },
    this.#canvas,
    row(labelled("Turn it", this.#turn), labelled("Tilt it", this.#tilt), labelled("Pull apart", this.#apart)),
  );

  show(solid) {
    this.#solid = solid;
    this.element.hidden = !solid;
    this.#apart.parentElement.hidden = Boolean(solid?.is_moving);
    if (solid) this.#draw();
  }

  #drag({ movementX, movementY }) {
    this.#turn.value = ((this.#turn.valueAsNumber - movementX + 540) % 360) - 180;
    this.#tilt.valueAsNumber += movementY;
    this.#draw();
  }

  // A point as the viewer sees it: rightward, downward, and toward the viewer.
  #projected([x, y, z]) {
    const [turn, tilt] = [this.#turn, this.#tilt].map((slider) => (slider.valueAsNumber * Math.PI) / 180);
    const depth = x * Math.sin(turn) + y * Math.cos(turn);
    return [
      x * Math.cos(turn) - y * Math.sin(turn),
      depth * Math.sin(tilt) - z * Math.cos(tilt),
      depth * Math.cos(tilt) + z * Math.sin(tilt),
    ];
  }

  // The balls, and the faces that look toward the viewer. `spread` moves each piece away from the middle.
  *#shapes(spread) {
    for (const { name, color, cells } of this.#solid.pieces) {
      const shift = mean(cells.map(({ center }) => center));
      const seen = (point) => this.#projected(plus(point, shift, spread));
      for (const { center, faces } of cells) {
        if (!faces) yield { name, color, middle: seen(center), facing: 1 };
        for (const corners of (faces ?? []).map((face) => face.map(seen))) {
          const middle = mean(corners);
          const outward = normal(corners, seen(center));
          const shade = Math.max(0, 0.2 + 0.1 * outward[0] + 0.2 * outward[1]);
          if (outward[2] > 0) yield { name, color, middle, corners, shade, facing: outward[2] };
        }
      }
    }
  }

  // The nearer is painted over the farther.
  #draw() {
    const spread = this.#solid.is_moving ? 0 : this.#apart.valueAsNumber / 50;
    const pen = this.#canvas.getContext("2d");
    const scale = HEIGHT / 2 / (this.#solid.radius * (1 + 0.8 * spread) + 1);
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, WIDTH / 2, HEIGHT / 2);
    Object.assign(pen, { lineWidth: 2 / scale, lineJoin: "round", strokeStyle: INK });
    for (const { name, color, middle, corners, facing, shade = 0 } of [...this.#shapes(spread)].sort(
      (a, b) => a.middle[2] - b.middle[2],
    )) {
      pen.beginPath();
      if (corners) corners.forEach(([x, y]) => pen.lineTo(x, y));
      else pen.arc(middle[0], middle[1], 0.5, 0, 2 * Math.PI);
      pen.closePath();
      for (const fill of [color, `rgb(20 25 45 / ${shade})`]) Object.assign(pen, { fillStyle: fill }).fill();
      pen.stroke();
      if (this.#solid.is_moving && facing > 0.3) write(pen, name, middle[0], middle[1], 0.4, 0.7);
    }
    this.#drawCompass(pen);
  }

  // In the top left corner, and turned with the pieces.
  #drawCompass(pen) {
    pen.setTransform(NEEDLE, 0, 0, NEEDLE, 2 * NEEDLE, 2 * NEEDLE);
    pen.lineWidth = 4 / NEEDLE;
    for (const { words, toward } of this.#solid.compass ?? []) {
      const [x, y] = this.#projected(toward);
      pen.stroke(new Path2D(`M 0 0 L ${x} ${y}`));
      const beyond = 1 + 0.6 / Math.max(0.1, Math.hypot(x, y));
      write(pen, words, beyond * x, beyond * y, 0.42, 1.1);
    }
  }
}
