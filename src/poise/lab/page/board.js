// Drawing the maze: values as colours, and the policy as arrows.

import { disc, fresh, stroke, write } from "./chart.js";

const MOVES = [[0, -1], [0, 1], [-1, 0], [1, 0]];

function shade(share) {
  const [red, green, blue] = share < 0 ? [214, 69, 69] : [24, 127, 191];
  const mix = (level) => Math.round(247 + (level - 247) * Math.abs(share) ** 0.8);
  return `rgb(${mix(red)} ${mix(green)} ${mix(blue)})`;
}

function geometry(canvas, map) {
  const size = Math.min(canvas.clientWidth / map[0].length, canvas.clientHeight / map.length);
  return { size, left: (canvas.clientWidth - size * map[0].length) / 2, top: (canvas.clientHeight - size * map.length) / 2 };
}

export function cellAt(canvas, map, event) {
  const { size, left, top } = geometry(canvas, map);
  return [Math.floor((event.offsetY - top) / size), Math.floor((event.offsetX - left) / size)];
}

// Each of these draws in a cell that is 1 wide, about its centre.
function arrow(pen, [x, y], colour) {
  stroke(pen, [[-0.17 * x, -0.17 * y], [0.17 * x, 0.17 * y]], colour, 0.045);
  stroke(pen, [[0.05 * x - 0.1 * y, 0.05 * y - 0.1 * x], [0.17 * x, 0.17 * y], [0.05 * x + 0.1 * y, 0.05 * y + 0.1 * x]], colour, 0.045);
}

function star(pen) {
  const points = Array.from({ length: 11 }, (_, n) => {
    const radius = n % 2 ? 0.17 : 0.38;
    return [radius * Math.sin((n * Math.PI) / 5), 0.03 - radius * Math.cos((n * Math.PI) / 5)];
  });
  stroke(pen, points, "#8d5b00", 0.05);
  pen.fillStyle = "#f0b429";
  pen.fill();
}

function outline(pen, colour, half, width) {
  stroke(pen, [[-half, -half], [half, -half], [half, half], [-half, half], [-half, -half]], colour, width);
}

function trap(pen, colour) {
  for (const side of [-0.27, 0.27]) stroke(pen, [[-0.27, side], [0.27, -side]], colour, 0.1);
}

export function drawBoard(canvas, map, frame, cursor) {
  const { pen } = fresh(canvas);
  const { size, left, top } = geometry(canvas, map);
  const most = Math.max(1e-9, ...frame.values.map(Math.abs));
  map.forEach((line, row) => [...line].forEach((symbol, column) => {
    const state = row * line.length + column;
    const [x, y, value] = [left + (column + 0.5) * size, top + (row + 0.5) * size, frame.values[state] ?? 0];
    const ink = Math.abs(value / most) > 0.7 ? "#fff" : "#243b53";
    pen.save();
    pen.translate(x, y);
    pen.scale(size, size);
    pen.fillStyle = symbol === "." ? "#243b53" : symbol === "o" ? "#fff3c4" : shade(value / most);
    pen.fillRect(-0.49, -0.49, 0.98, 0.98);
    if (symbol === "o") star(pen);
    if (symbol === "x") trap(pen, frame.sprung.includes(state) ? "#e1252540" : "#e12525");
    if (symbol === "A") {
      const ring = Array.from({ length: 41 }, (_, n) => [0.3 * Math.cos(n / 6.36), 0.3 * Math.sin(n / 6.36)]);
      stroke(pen, ring, "#d9640d", 0.05);
    }
    if (state === frame.update?.entry) outline(pen, "#f0b429", 0.46, 0.06);
    if (state === frame.agent) disc(pen, 0, 0, 0.24, "#d9640d");
    const floor = !".o".includes(symbol);
    if (floor && MOVES[frame.arrows[state]]) arrow(pen, MOVES[frame.arrows[state]], state === frame.agent ? "#fff" : ink);
    if (cursor?.[0] === row && cursor[1] === column) outline(pen, "#9f7aea", 0.44, 0.1);
    pen.restore();
    if (floor && value && size > 52) write(pen, value.toFixed(1), x, y + 0.39 * size, 0.16 * size, ink);
  }));
}
