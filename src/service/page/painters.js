// How lights, tiles and coins look. No meaning rests on color alone: each also has a mark, a number or an outline.

const STATES = ["", "#ffd23f", "#3fc1c9", "#ff7b9c", "#9be564", "#b39dff", "#ff9f45", "#e8e8e8"];
const PIECES = [
  "#f9a8a0",
  "#8ecae6",
  "#ffd966",
  "#a7d99b",
  "#c9b2f0",
  "#ffb570",
  "#7fd8c9",
  "#f6a9d4",
  "#c8dc78",
  "#9fb4f7",
  "#dcb896",
  "#b8e0f0",
  "#e0c3e8",
];
const DARK = "#1b2130";

export const pieceColor = (index) => PIECES[index] ?? `hsl(${(index * 137.5) % 360} 65% 76%)`;

function write(pen, text, x, y, size, color) {
  Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, fillStyle: color });
  pen.fillText(text, x, y + size * 0.05);
}

function disc(pen, x, y, radius, fill, stroke, width) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill ?? "transparent", strokeStyle: stroke ?? "transparent", lineWidth: width });
  pen.fill();
  pen.stroke();
}

function cross(pen, x, y, reach, color, width) {
  pen.beginPath();
  for (const step of [reach, -reach]) {
    pen.moveTo(x - reach, y - step);
    pen.lineTo(x + reach, y + step);
  }
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke();
}

// A light is a state, or null for a hole, or "?" in a goal. `presses` and `weights` are marks on the cells.
export function paintLights(pen, size, colors, { columns, states, lights, presses, weights, locked = [] }) {
  const gap = size < 4 ? 0 : Math.max(0.5, size * 0.05);
  lights.forEach((state, index) => {
    if (state === null) return;
    const [left, top] = [(index % columns) * size, Math.floor(index / columns) * size];
    const [x, y, mark] = [left + size / 2, top + size / 2, presses?.[index] || weights?.[index]];
    pen.fillStyle = state === "?" ? colors.well : state ? STATES[states ? ((state - 1) % 7) + 1 : 1] : colors.off;
    if (size < 14) {
      pen.fillRect(left + gap, top + gap, size - 2 * gap, size - 2 * gap);
    } else {
      pen.beginPath();
      pen.roundRect(left + gap, top + gap, size - 2 * gap, size - 2 * gap, size * 0.17);
      pen.fill();
    }
    if (presses?.[index]) disc(pen, x, y, size * (size < 12 ? 0.36 : 0.26), "#2b5fe0", "#fff", size / 15);
    if (weights?.[index]) {
      Object.assign(pen, { fillStyle: "#c81e2b", strokeStyle: "#fff", lineWidth: size / 15 });
      for (const draw of ["fillRect", "strokeRect"])
        pen[draw](x - size * 0.23, y - size * 0.23, size * 0.46, size * 0.46);
    }
    if (size < 12 || (states === 2 && state !== "?")) return;
    const [offset, ink] = [mark ? size * 0.31 : 0, state === "?" ? colors.faint : state ? DARK : "#c9cfdd"];
    if (mark) write(pen, mark, x, y, size * Math.min(0.3, 0.7 / `${mark}`.length), "#fff");
    write(pen, state, x - offset, y - offset, size * Math.min(mark ? 0.2 : 0.36, 1.2 / `${state}`.length), ink);
  });
  for (const index of locked) {
    cross(
      pen,
      ((index % columns) + 0.5) * size,
      (Math.floor(index / columns) + 0.5) * size,
      size * 0.2,
      "#7d879c",
      size / 16,
    );
  }
}

// One layer. `cells` has its symbols, and `owners` for each cell the piece on it, if any: {label, color}.
export function paintTiles(pen, size, colors, { columns, cells, optional, owners = [], ghost = [], stuck, showsGaps }) {
  const labelled = new Set();
  const corner = (index) => [(index % columns) * size, Math.floor(index / columns) * size];
  cells.forEach((symbol, index) => {
    const [[x, y], owner] = [corner(index), owners[index]];
    if (symbol === ".") {
      if (showsGaps) disc(pen, x + size / 2, y + size / 2, 1.5, colors.rule);
      return;
    }
    Object.assign(pen, {
      fillStyle: owner?.color ?? (symbol === "b" ? colors.square : colors.well),
      strokeStyle: "#8882",
      lineWidth: 1,
    });
    pen.fillRect(x, y, size, size);
    pen.fillStyle = "#1b21303d";
    if (owner && symbol === "b") pen.fillRect(x, y, size, size);
    pen.strokeRect(x, y, size, size);
    const ink = owner ? DARK : colors.faint;
    if (size >= 9 && !"#wb".includes(symbol))
      write(pen, symbol, x + size * 0.74, y + size * 0.72, Math.max(8, size * 0.3), ink);
    if (!owner && optional?.(index)) write(pen, "?", x + size / 2, y + size / 2, size * 0.4, ink);
    if (owner?.label && size >= 16 && !labelled.has(owner))
      write(pen, owner.label, x + size / 2, y + size / 2, size * 0.38, DARK);
    labelled.add(owner);
  });
  for (const isPiece of [false, true]) {
    const region = (index) => (isPiece ? owners[index] : (cells[index] ?? ".") !== ".");
    pen.beginPath();
    cells.forEach((_, index) => {
      const [[x, y], column] = [corner(index), index % columns];
      const sides = [
        [index - columns, 0, 0, 1, 0],
        [index + columns, 0, 1, 1, 1],
        [column ? index - 1 : -1, 0, 0, 0, 1],
        [column + 1 < columns ? index + 1 : -1, 1, 0, 1, 1],
      ];
      for (const [other, ...ends] of region(index) ? sides : []) {
        if (region(other) === region(index)) continue;
        pen.moveTo(x + ends[0] * size, y + ends[1] * size);
        pen.lineTo(x + ends[2] * size, y + ends[3] * size);
      }
    });
    Object.assign(pen, {
      strokeStyle: isPiece ? DARK : colors.faint,
      lineWidth: Math.max(1, Math.min(3, size / (isPiece ? 14 : 30))),
    });
    pen.stroke();
  }
  for (const index of ghost)
    disc(pen, corner(index)[0] + size / 2, corner(index)[1] + size / 2, size * 0.3, null, colors.accent, 3);
  if (stuck !== undefined)
    cross(pen, corner(stuck)[0] + size / 2, corner(stuck)[1] + size / 2, size / 4, colors.bad, size / 9);
}

// With `region(index)`, only the coins in it are shown.
export function paintCoins(pen, size, colors, { columns, heads, key, flip, region }) {
  heads.forEach((isHeads, index) => {
    const [x, y] = [((index % columns) + 0.5) * size, (Math.floor(index / columns) + 0.5) * size];
    if (region && !region(index)) return disc(pen, x, y, size / 10, colors.rule);
    if (index === key) {
      Object.assign(pen, { strokeStyle: colors.good, lineWidth: Math.max(2, size / 14) });
      pen.strokeRect(x - size * 0.47, y - size * 0.47, size * 0.94, size * 0.94);
    }
    disc(pen, x, y, size * 0.38, isHeads ? STATES[1] : colors.off, index === flip ? colors.accent : null, size / 8);
    return size >= 16 && write(pen, isHeads ? "H" : "T", x, y, size * 0.36, isHeads ? DARK : "#dfe4ef");
  });
}
