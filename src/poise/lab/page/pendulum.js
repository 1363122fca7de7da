// The pendulum view: the carts, their traces, and the ways to disturb them.

import { chart, disc, fresh, learningLines, stroke } from "./chart.js";
import { $, count, offer, send } from "./link.js";

const HISTORY = 8; // seconds
const CARTS = { table: { colour: "#0b69a3" }, lqr: { colour: "#d9640d", dashes: [6, 3] }, you: { colour: "#27803f" } };
const HAND = { a: -0.5, d: 0.5 };

let frame;
let curve = [[], []];
let samples = [];

export function receive(next) {
  frame = next;
  offer($("algo"), frame.learners);
  samples = [...samples, ...frame.samples].slice(-HISTORY / frame.sampleTime);
  if (frame.curve) {
    curve = frame.curve;
    $("trained").textContent = `${count(frame.steps)} steps`;
  }
}

export function draw() {
  if (!frame) return;
  for (const name in CARTS) drawCart(name, frame.carts[name]);
  const times = samples.map((_, n) => (n + 1 - samples.length) * frame.sampleTime);
  const moving = Object.keys(frame.carts).filter((name) => frame.carts[name].status !== "waiting").reverse();
  Object.entries(frame.scales).forEach(([title, limit], quantity) => {
    const lines = moving.map((name) => ({ x: times, y: samples.map((sample) => sample[name]?.[quantity]), ...CARTS[name] }));
    const reach = Math.min(limit, 1.2 * Math.max(limit / 4, ...lines.flatMap(({ y }) => y.map((value) => Math.abs(value ?? 0)))));
    chart($(`trace-${quantity}`), lines, { x: [-HISTORY, 0], y: [-reach, reach], xLabel: "seconds", title });
  });
  const [x, y] = curve;
  const span = { x: [10, Math.max(1e4, x.at(-1) ?? 0)], y: [0, 1.05 * Math.max(100, ...y)] };
  chart($("pendulum-curve"), learningLines(curve), { ...span, xLabel: "steps", log: true });
}

function drawCart(name, cart) {
  const { pen, width, height } = fresh($(`cart-${name}`));
  const absent = frame.training ? "learning…" : "press Train";
  const words = cart && { up: `up for ${cart.seconds.toFixed(0)} s`, fallen: `fell after ${cart.seconds.toFixed(1)} s`, waiting: "hold A or D to begin" };
  $(`status-${name}`).textContent = cart ? words[cart.status] : absent;
  if (!cart) return;
  const scale = Math.min(width / (cart.high[0] - cart.low[0]), height / (cart.high[1] - cart.low[1]));
  pen.translate(width / 2, height / 2 + (scale * (cart.high[1] + cart.low[1])) / 2);
  pen.scale(scale, -scale);
  pen.globalAlpha = cart.status === "up" ? 1 : 0.45;
  for (const { kind, points, width, centre, radius, size, colour } of cart.shapes) {
    if (kind === "Line") stroke(pen, points, colour, width);
    else if (kind === "Disc") disc(pen, ...centre, radius, colour);
    else {
      pen.fillStyle = colour;
      pen.fillRect(centre[0] - size[0] / 2, centre[1] - size[1] / 2, ...size);
    }
  }
}

const push = (direction) => send("push", { share: direction * $("strength").valueAsNumber });
$("push-left").onclick = () => push(-1);
$("push-right").onclick = () => push(1);
$("reset").onclick = () => send("reset");
$("train").onclick = () => {
  $("trained").textContent = "preparing…";
  send("train", { algo: $("algo").value, preset: $("preset").value });
};
for (const name in CARTS) {
  const canvas = $(`cart-${name}`);
  canvas.onpointerdown = (event) => push(event.offsetX < canvas.clientWidth / 2 ? 1 : -1);
}

function label() {
  for (const name of ["strength", "length", "mass"]) $(`${name}-text`).textContent = `× ${$(name).valueAsNumber.toFixed(1)}`;
}
label();
$("strength").oninput = label;
$("length").oninput = $("mass").oninput = $("slow").onchange = () => {
  label();
  send("alter", { length: $("length").valueAsNumber, mass: $("mass").valueAsNumber, slow: $("slow").checked });
};

const held = new Set();
function key(event) {
  if ($("pendulum").hidden || event.repeat || event.ctrlKey || event.metaKey) return;
  const [name, down] = [event.key.toLowerCase(), event.type === "keydown"];
  if (name in HAND) {
    held[down ? "add" : "delete"](name);
    send("drive", { share: [...held].reduce((sum, each) => sum + HAND[each], 0) });
  } else if (down && !event.target.matches("input[type=range], select")) {
    if (name === "arrowleft") push(-1);
    if (name === "arrowright") push(1);
  }
}
addEventListener("keydown", key);
addEventListener("keyup", key);
