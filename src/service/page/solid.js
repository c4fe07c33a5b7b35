// A solid tiling in perspective, with its pieces pulled apart.

import { h, labelled, row } from "./dom.js";

const [WIDTH, HEIGHT, MOST_CUBES] = [960, 760, 3000];
// Each face of a cube: the direction that it looks in, and two directions along it.
const FACES = [0, 1, 2].flatMap((axis) =>
  [1, -1].map((sign) => ({ axis, sign, along: [(axis + 1) % 3, (axis + 2) % 3] })),
);

export function solidView() {
  const canvas = h("canvas.solid", { width: WIDTH, height: HEIGHT, role: "img", "aria-label": "The exploded view" });
  const [apart, turn] = [
    [100, 55],
    [360, 32],
  ].map(([max, value]) => h("input", { type: "range", min: 0, max, value, oninput: draw }));
  const element = h("figure", { hidden: true }, canvas, row(labelled("Pull apart", apart), labelled("Turn", turn)));
  let [pieces, shape] = [[], []];

  function draw() {
    const [angle, spread] = [(turn.valueAsNumber * Math.PI) / 180, apart.valueAsNumber / 45];
    const project = ([z, r, c]) => {
      const [x, depth] = [c * Math.cos(angle) - r * Math.sin(angle), c * Math.sin(angle) + r * Math.cos(angle)];
      return [x, depth * 0.5 - z * 0.866, depth * 0.866 + z * 0.5];
    };
    const cubes = pieces.flatMap((piece) => {
      const middle = shape.map(
        (side, axis) => piece.cells.reduce((sum, cell) => sum + cell[axis], 0) / piece.cells.length - (side - 1) / 2,
      );
      return piece.cells.map((cell) => ({
        piece,
        at: project(cell.map((value, axis) => value - (shape[axis] - 1) / 2 + spread * middle[axis])),
      }));
    });
    const reach = (axis) => Math.max(...cubes.map(({ at }) => Math.abs(at[axis]))) + 1;
    const [pen, scale] = [canvas.getContext("2d"), Math.min(WIDTH / 2 / reach(0), HEIGHT / 2 / reach(1), 110)];
    const units = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map(project);
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, WIDTH / 2, HEIGHT / 2);
    Object.assign(pen, {
      lineWidth: 2.4 / scale,
      lineJoin: "round",
      strokeStyle: "#1b2130",
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const { piece, at } of cubes.sort((a, b) => a.at[2] - b.at[2])) {
      for (const { axis, sign, along } of FACES.filter((face) => face.sign * units[face.axis][2] > 0)) {
        pen.beginPath();
        for (const [a, b] of [
          [1, 1],
          [1, -1],
          [-1, -1],
          [-1, 1],
        ]) {
          pen.lineTo(
            ...[0, 1].map((i) => at[i] + (sign * units[axis][i] + a * units[along[0]][i] + b * units[along[1]][i]) / 2),
          );
        }
        pen.closePath();
        for (const fill of [piece.color, `rgb(20 25 45 / ${[0, 0.14, 0.3][axis]})`])
          Object.assign(pen, { fillStyle: fill }).fill();
        pen.stroke();
      }
      pen.save();
      pen.translate(at[0], at[1] + units[0][1] / 2);
      pen.scale(0.01, 0.01);
      Object.assign(pen, { font: "600 28px system-ui, sans-serif", fillStyle: "#1b2130" }).fillText(piece.label, 0, 0);
      pen.restore();
    }
  }

  function show(puzzle, owners) {
    [pieces, shape] = [[...new Set(owners.filter(Boolean))], puzzle.shape];
    element.hidden = !puzzle.isSolid || !pieces.length || owners.length > MOST_CUBES;
    if (!element.hidden) draw();
  }

  return { element, show };
}
