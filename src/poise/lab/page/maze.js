// The maze view: drawing tools, one or two boards, their settings and their progress.

import { drawBoard, placeOf } from "./board.js";
import { chart, learningLines } from "./chart.js";
import { $, element, fill, write } from "./controls.js";
import { save, send } from "./link.js";
import { t } from "./words.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const COLOURS = ["#0b69a3", "#27803f"];
const LARGEST_FILE = 30_000; // bytes
const boards = [...document.querySelectorAll(".panel")];

let cursor = [1, 1];

function field(name, label, value) {
  if (typeof value === "boolean") return element("label", { className: "wide check" }, element("input", { name, type: "checkbox" }), label);
  return element("label", {}, label, element("input", { name, type: "number", step: "any" }));
}

export function draw(frame) {
  const { panels, fields } = frame;
  boards.forEach((board, n) => (board.hidden = !panels[n]));
  const { map } = panels[0];
  const { clientWidth: width, clientHeight: height } = $("panels");
  const [rows, columns] = [map.length, map[0].length];
  const cell = (across, down) => Math.min(width / across / columns, (height / down - 110) / rows);
  $("panels").classList.toggle("stacked", cell(1, 2) > cell(2, 1));
  const most = Math.max(1e-9, ...panels.flatMap(({ values }) => values.map(Math.abs)));
  panels.forEach((panel, n) => {
    for (const part of ["title", "count", "verdict", "rule", "move"]) write(boards[n].querySelector(`.${part}`), panel[part]);
    const hint = panel.steps || !panel.spells ? "" : t("Press Step to see one update.");
    write(boards[n].querySelector(".formula"), panel.formula || hint);
  });
  panels.forEach((panel, n) => {
    const canvas = boards[n].querySelector("canvas");
    drawBoard(canvas, panel, most, canvas.matches(":focus-visible") && cursor);
  });
  fill($("fields"), fields, (name, label) => field(name, label, frame.controls[name]));
  drawCurves(frame);
  write($("run"), frame.running ? t("Pause") : t("Run"));
  for (const [id, text] of [["speed-text", frame.speed], ["optimum", frame.optimum], ["maze-curve-title", frame.curveTitle]]) write($(id), text);
  $("undo").disabled = !frame.canUndo;
  $("tools").disabled = $("save").disabled = !frame.file;
}

function drawCurves({ panels, best, controls }) {
  const lines = panels.flatMap(({ curve }, n) => (curve ? learningLines(curve, COLOURS[n]) : []));
  const last = Math.max(10, ...lines.map(({ x }) => x.at(-1) ?? 0));
  $("maze-curve").hidden = $("maze-curve-title").hidden = !lines.length;
  // The first episodes, and single ones, may be a hundred times worse than the rest.
  const heights = lines.flatMap(({ y }, n) => (n % 2 ? y.slice(y.length / 20) : []));
  const [low, high] = [Math.min(0, 2 * best, ...heights), Math.max(0, 2 * best, ...heights)];
  const name = controls.random_starts ? t("optimum from the start") : t("optimum");
  if (best !== null) lines.push({ x: [0, last], y: [best, best], colour: "#d9640d", dashes: [6, 5], name });
  chart($("maze-curve"), lines, { x: [0, last], y: [1.05 * low, 1.05 * high || (low ? 0 : 1)], xLabel: t("episodes") });
}

// Every cell on the way, however far the pointer has jumped.
function cellsBetween(from, to) {
  const count = 1 + Math.ceil(4 * Math.hypot(to[0] - from[0], to[1] - from[1]));
  const places = Array.from({ length: count + 1 }, (_, n) => from.map((start, axis) => Math.floor(start + ((to[axis] - start) * n) / count)));
  return places.filter((place, n) => `${place}` !== `${places[n - 1]}`).slice(0, 1000);
}

export function listen({ shown, redraw, notify }) {
  const paint = (cells, stroke) => send("paint", { symbol: $("tools").querySelector(":checked").value, cells, stroke });
  for (const canvas of boards.map((board) => board.querySelector("canvas"))) {
    let held;
    const place = (event) => placeOf(canvas, shown().panels[0].map, event);
    canvas.onpointerdown = (event) => {
      if (!shown()?.file || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      held = { at: place(event), stroke: Math.random() };
      paint([held.at.map(Math.floor)], held.stroke);
    };
    canvas.onpointermove = (event) => {
      if (!held || !shown()) return;
      const cells = cellsBetween(held.at, (held.at = place(event))).slice(1);
      if (cells.length) paint(cells, held.stroke);
    };
    canvas.onlostpointercapture = () => (held = null);
    canvas.onfocus = canvas.onblur = redraw;
    canvas.onkeydown = (event) => {
      const map = shown()?.panels[0].map;
      if (map && event.key in ARROWS) {
        const ends = [map.length - 1, map[0].length - 1];
        cursor = cursor.map((at, axis) => Math.min(ends[axis], Math.max(0, at + ARROWS[event.key][axis])));
      } else if (shown()?.file && [" ", "Enter"].includes(event.key)) paint([cursor], Math.random());
      else return;
      event.preventDefault();
      redraw();
    };
  }
  addEventListener("keydown", (event) => {
    if (shown() && event.code === "KeyZ" && (event.ctrlKey || event.metaKey) && !event.target.typing) {
      event.preventDefault();
      send("undo");
    }
  });
  $("run").onclick = () => send(shown()?.running ? "pause" : "run");
  $("load").onclick = () => $("file").click();
  $("file").onchange = async ({ target }) => {
    const [file] = target.files;
    if (file.size > LARGEST_FILE) notify(t("That file is too large for the lab."));
    else send("upload", { content: btoa(String.fromCharCode(...new Uint8Array(await file.arrayBuffer()))) });
    target.value = "";
  };
  $("save").onclick = () => save(new Blob([`${shown().file}\n`]), "maze.txt");
}
