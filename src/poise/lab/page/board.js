// Drawing one board: values as colours, the policy as arrows, and the greedy path.

import { disc, fresh, stroke, write } from "./chart.js";

const MOVES = [[0, -1], [0, 1], [-1, 0], [1, 0]];
const GROUND = { "#": "#243b53", G: "#fff3c4", U: "#9fb3c8", "-": "#e4e7eb" };
const ORANGE = "#d9640d";

function shade(share) {
  const [red, green, blue] = share < 0 ? [214, 69, 69] : [24, 127, 191];
  const mix = (level) => Math.round(247 + (level - 247) * Math.min(1, Math.abs(share)) ** 0.8);
  return `rgb(${mix(red)} ${mix(green)} ${mix(blue)})`;
}

const ink = (share) => (Math.abs(share) > 0.7 ? "#fff" : "#243b53");

function short(value, digits) {
  if (Math.abs(value) >= 10 ** (digits - 1)) return `${Math.round(value)}`;
  return `${Number(value.toPrecision(digits - (Math.abs(value) < 1)))}`;
}

function geometry(canvas, map) {
  const size = Math.min(canvas.clientWidth / map[0].length, canvas.clientHeight / map.length);
  return { size, left: (canvas.clientWidth - size * map[0].length) / 2, top: (canvas.clientHeight - size * map.length) / 2 };
}

// In cells, as a row and a column with their fractions.
export function placeOf(canvas, map, event) {
  const { size, left, top } = geometry(canvas, map);
  const box = canvas.getBoundingClientRect();
  return [(event.clientY - box.top - top) / size, (event.clientX - box.left - left) / size];
}

// Each of these draws in a cell that is 1 wide, about its centre.
function arrow(pen, [x, y], colour, size) {
  const scaled = (points) => points.map(([along, aside]) => [size * (along * x - aside * y), size * (along * y + aside * x)]);
  stroke(pen, scaled([[-1, 0], [1, 0]]), colour, size / 4);
  stroke(pen, scaled([[0.3, 0.6], [1, 0], [0.3, -0.6]]), colour, size / 4);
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

function ring(pen, radius, colour, width) {
  stroke(pen, Array.from({ length: 41 }, (_, n) => [radius * Math.cos(n / 6.36), radius * Math.sin(n / 6.36)]), colour, width);
}

function outline(pen, colour, half, width) {
  stroke(pen, [[-half, -half], [half, -half], [half, half], [-half, half], [-half, -half]], colour, width);
}

function quarter(pen, [x, y], colour) {
  stroke(pen, [[0, 0], [0.49 * (x - y), 0.49 * (y + x)], [0.49 * (x + y), 0.49 * (y - x)], [0, 0]], "#fff", 0.015);
  pen.fillStyle = colour;
  pen.fill();
  pen.stroke();
}

// `most` is the value of the deepest colour, which boards side by side share.
export function drawBoard(canvas, panel, most, cursor) {
  const { pen } = fresh(canvas);
  const { map, values, q } = panel;
  const { size, left, top } = geometry(canvas, map);
  const symbols = [...map.join("")];
  const centre = (cell) => [left + ((cell % map[0].length) + 0.5) * size, top + (Math.floor(cell / map[0].length) + 0.5) * size];
  const inEach = (paint) => symbols.forEach((symbol, cell) => {
    pen.save();
    pen.translate(...centre(cell));
    pen.scale(size, size);
    paint(symbol, cell);
    pen.restore();
  });
  inEach((symbol, cell) => {
    pen.fillStyle = GROUND[symbol] ?? shade((values[cell] ?? 0) / most);
    pen.fillRect(-0.49, -0.49, 0.98, 0.98);
    if (q && values[cell] !== null) MOVES.forEach((move, n) => quarter(pen, move, shade(q[n][cell] / most)));
  });
  stroke(pen, panel.path.map(centre), "#f0b429b0", 0.11 * size);
  inEach((symbol, cell) => {
    if (symbol === "G") star(pen);
    if (symbol === "U" && !panel.marks[cell]) disc(pen, 0, 0, 0.3, "#334e68");
    if (symbol === "S") ring(pen, q ? 0.12 : 0.28, ORANGE, 0.05);
    for (const side of symbol === "x" ? [-0.27, 0.27] : []) {
      stroke(pen, [[-0.27, side], [0.27, -side]], panel.sprung?.includes(cell) ? "#e1252540" : "#e12525", 0.1);
    }
    if (cell === panel.updated) outline(pen, "#f0b429", 0.46, 0.06);
    if (cell === panel.agent) disc(pen, 0, 0, q ? 0.11 : 0.23, ORANGE);
    const move = MOVES[panel.arrows[cell]];
    if (move) arrow(pen, move, cell === panel.agent ? "#fff" : ink(values[cell] / most), q ? 0.075 : 0.17);
    if (cursor && cell === cursor[0] * map[0].length + cursor[1]) outline(pen, "#9f7aea", 0.44, 0.1);
  });
  symbols.forEach((symbol, cell) => {
    const [x, y] = centre(cell);
    const number = (value, [across, down]) => write(pen, short(value, q && size < 75 ? 2 : 3), x + across * size, y + down * size, Math.max(9, (q ? 0.115 : 0.16) * size), ink(value / most));
    const mark = panel.marks[cell];
    if (mark && "U-".includes(symbol)) write(pen, mark, x, y, 0.3 * size, "#102a43");
    else if (mark) write(pen, mark, x - 0.45 * size, y - 0.35 * size, Math.max(9, 0.2 * size), "#7c2d00", "left", true);
    if (values[cell] === null) return;
    if (q && size > 44) MOVES.forEach(([across, down], n) => q[n][cell] !== null && number(q[n][cell], [0.31 * across, 0.36 * down]));
    else if (!q && values[cell] && size > 36) number(values[cell], [0, 0.38]);
  });
}
