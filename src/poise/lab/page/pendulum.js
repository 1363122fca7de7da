// The pendulum view: the carts, their traces, and the ways to disturb them.

import { directionFrom, drawCart } from "./cart.js";
import { chart, learningLines } from "./chart.js";
import { $, element, fill, write } from "./controls.js";
import { send } from "./link.js";
import { t } from "./words.js";

const HISTORY = 8; // seconds
const CARTS = { table: { colour: "#0b69a3" }, lqr: { colour: "#d9640d", dashes: [6, 3] }, you: { colour: "#27803f" } };
const DRIVES = { KeyA: -1, KeyD: 1 };
const PUSHES = { ArrowLeft: -1, ArrowRight: 1 };

let samples = [];
let poses = []; // two samples may arrive within one refresh, and the second then waits for the next
let scales;
const hover = {};

export function receive(frame) {
  if (scales !== (scales = `${frame.controls.task} ${frame.spacing}`)) samples = [];
  samples = [...samples, ...frame.samples].slice(-Math.ceil(HISTORY / frame.spacing));
  poses = frame.heard ? [] : [...poses, frame.carts].slice(-2);
}

function slider(name, { label, values }) {
  const input = element("input", { name, type: "range", min: 0, max: values.length - 1, stops: values });
  return element("label", { className: "slider" }, label, element("output", { id: `${name}-text` }), input);
}

export function draw(frame, redraw) {
  const carts = poses.shift() ?? frame.carts;
  if (poses.length) redraw();
  for (const name in CARTS) {
    const [cart, caption] = [carts[name], frame.captions[name]];
    write($(`title-${name}`), caption.title);
    write($(`status-${name}`), cart?.status ?? caption.idle);
    write($(`made-${name}`), caption.made);
    drawCart($(`cart-${name}`), cart, frame.push, hover[name]);
  }
  const times = samples.map((_, n) => (n + 1 - samples.length) * frame.spacing);
  const moving = Object.keys(frame.carts).filter((name) => name !== "you" || !frame.carts.you.still);
  frame.scales.forEach(([title, limit], quantity) => {
    const lines = moving.map((name) => ({ x: times, y: samples.map((sample) => sample[name]?.[quantity]), ...CARTS[name] }));
    const reach = Math.min(limit, 1.2 * Math.max(limit / 4, ...lines.flatMap(({ y }) => y.map((value) => Math.abs(value ?? 0)))));
    chart($(`trace-${quantity}`), lines, { x: [-HISTORY, 0], y: [-reach, reach], xLabel: t("time (s)"), title });
  });
  const [x, y] = frame.curve;
  const span = { x: [10, Math.max(1e3, x.at(-1) ?? 0)], y: [Math.min(0, ...y), 1.05 * Math.max(50, ...y)] };
  chart($("pendulum-curve"), learningLines(frame.curve, CARTS.table.colour), { ...span, xLabel: t("steps"), log: true });
  fill($("sliders"), frame.sliders, slider);
  for (const name in frame.sliders) write($(`${name}-text`), frame.readings[name]);
  write($("strength-text"), `× ${frame.controls.strength}`);
  for (const part of ["progress", "gains", "remark"]) write($(part), frame[part]);
  write($("pendulum-curve-title"), frame.curveTitle);
}

export function listen({ shown, redraw }) {
  const push = (direction) => send("push", { direction });
  $("push-left").onclick = () => push(-1);
  $("push-right").onclick = () => push(1);
  for (const name in CARTS) {
    const canvas = $(`cart-${name}`);
    canvas.onpointerdown = ({ offsetX }) => shown()?.carts[name] && push(directionFrom(canvas, shown().carts[name], offsetX));
    canvas.onpointermove = ({ offsetX }) => redraw((hover[name] = offsetX));
    canvas.onpointerleave = () => redraw(delete hover[name]);
  }

  const held = new Set();
  function hold(code, down) {
    if (held.has(code) === down) return;
    held[down ? "add" : "delete"](code);
    if (shown()) send("drive", { direction: [...held].reduce((sum, each) => sum + DRIVES[each], 0) });
  }
  const letGo = () => [...held].forEach((code) => hold(code, false));
  for (const code in DRIVES) {
    $(code).onpointerdown = () => hold(code, true);
    $(code).onpointerup = $(code).onpointerleave = () => hold(code, false);
  }
  // These keys are the carts' wherever the focus is. Up and down still work a slider or a menu.
  addEventListener("keydown", (event) => {
    const { code } = event;
    if (!shown() || event.ctrlKey || event.metaKey || event.altKey) return letGo();
    if (code in DRIVES) hold(code, true);
    else if (!(code in PUSHES)) return;
    else if (!event.repeat) push(PUSHES[code]);
    event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => code in DRIVES && hold(code, false));
  for (const leaving of ["blur", "contextmenu", "pagehide"]) addEventListener(leaving, letGo);
}
