// The maze view: drawing tools, the learner's settings, and its progress.

import { cellAt, drawBoard } from "./board.js";
import { chart, learningLines } from "./chart.js";
import { $, count, notify, offer, save, send } from "./link.js";

const SPEEDS = [1, 3, 10, 30, 300, 3000, null];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const board = $("board");
const form = $("choices");

let frame;
let map; // as it is drawn here, which may be ahead of the last map that Python accepted
let cursor = [1, 1];
let stroking = false;

export function receive(next) {
  offer(form.elements.algo, next.learners);
  if (!stroking && `${next.map}` !== `${frame?.map}`) map = next.map;
  for (const [name, value] of Object.entries(next.choices)) {
    // Only what Python has changed, so that a field that is being edited stays as it is.
    if (value !== frame?.choices?.[name]) form.elements[name][name === "anywhere" ? "checked" : "value"] = value;
  }
  frame = next;
}

export function draw() {
  if (!frame) return;
  drawBoard(board, map, frame, board.matches(":focus-visible") && cursor);
  const [x, y] = frame.curve;
  const best = frame.optimum[1];
  const last = Math.max(10, x.at(-1) ?? 0);
  const name = frame.choices.anywhere ? "optimum from the start" : "optimum";
  const optimum = { x: [0, last], y: [best, best], colour: "#d9640d", dashes: [6, 5], name };
  chart($("maze-curve"), [...learningLines(frame.curve), ...(frame.optimum[2] ? [optimum] : [])], { x: [0, last], y: [0, 1.05 * Math.max(2 * best, ...y)], xLabel: "episode" });

  const worth = frame.target;
  $("rule").textContent = worth ? `Q(s, a) ← Q(s, a) + step size × (reward + discount × ${worth} − Q(s, a))` : "";
  $("move").textContent = frame.update?.move ?? "";
  $("formula").textContent = frame.update?.formula ?? (frame.running ? "" : "Press Step to see one update.");
  $("run").textContent = frame.running ? "Pause" : "Run";
  $("counts").textContent = `${count(frame.episodes)} episodes`;
  $("verdict").textContent = frame.verdict;
}

function paint([row, column]) {
  const symbol = $("tools").querySelector(":checked").value;
  const inside = row > 0 && column > 0 && row < map.length - 1 && column < map[0].length - 1;
  if (!inside || [symbol, "A"].includes(map[row][column])) return;
  map = map.map((line) => (symbol === "A" ? line.replace("A", " ") : line));
  map[row] = map[row].slice(0, column) + symbol + map[row].slice(column + 1);
  draw();
}

function submit() {
  notify("");
  send("edit", { text: map.join("\n") });
}

function load(verb, map) {
  notify("");
  frame = { ...frame, map: [] }; // so that the next map is taken, even if it is the old one
  send(verb, map);
}

board.onpointerdown = (event) => {
  stroking = Boolean(frame);
  board.setPointerCapture(event.pointerId);
  board.onpointermove(event);
};
board.onpointermove = (event) => stroking && paint(cellAt(board, map, event));
board.onpointerup = board.onpointercancel = () => {
  if (stroking) submit();
  stroking = false;
};
board.onfocus = board.onblur = draw;
board.onkeydown = (event) => {
  if (event.key in ARROWS) {
    const ends = [map.length - 2, map[0].length - 2];
    cursor = cursor.map((place, axis) => Math.min(ends[axis], Math.max(1, place + ARROWS[event.key][axis])));
  } else if (event.key === " " || event.key === "Enter") {
    paint(cursor);
    submit();
  } else return;
  event.preventDefault();
  draw();
};

const speed = () => SPEEDS[$("speed").value];
$("speed").oninput = () => {
  $("speed-text").textContent = speed() ? `${count(speed())} steps a second` : "flat out";
  if (frame?.running) send("pace", { speed: speed() });
};
$("speed").oninput();
$("run").onclick = () => send("pace", { speed: frame?.running ? 0 : speed() });
$("step").onclick = () => send("step");
$("restart").onclick = () => send("restart");

form.onsubmit = (event) => event.preventDefault();
form.onchange = () => {
  if (!form.reportValidity()) return;
  const read = (field) => ({ checkbox: field.checked, number: field.valueAsNumber })[field.type] ?? field.value;
  notify("");
  send("choose", Object.fromEntries([...form.elements].map((field) => [field.name, read(field)])));
};

$("size").onchange = ({ target }) => {
  const [rows, columns] = target.value.split(" x ").map(Number);
  const inner = Array.from({ length: rows - 2 }, () => " ".repeat(columns - 2));
  inner[0] = "A" + inner[0].slice(1);
  inner[rows - 3] = inner[rows - 3].slice(0, -1) + "o";
  load("load", { text: [".".repeat(columns), ...inner.map((line) => `.${line}.`), ".".repeat(columns)].join("\n") });
  target.value = "";
};
$("load").onclick = () => $("file").click();
$("file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file.size > 30_000) notify("That file is too large for the lab.");
  else load("upload", { content: btoa(String.fromCharCode(...new Uint8Array(await file.arrayBuffer()))) });
  target.value = "";
};
$("save").onclick = () => save(new Blob([map.join("\n") + "\n"]), "maze.txt");
