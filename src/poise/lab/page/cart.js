// Drawing one cart, with any push on it.

import { disc, fresh, stroke } from "./chart.js";

const PUSH = "#7c3aed";

function scaleOf(canvas, { low, high }) {
  return Math.min(canvas.clientWidth / (high[0] - low[0]), canvas.clientHeight / (high[1] - low[1]));
}

// A click pushes the cart away from the pointer, as a finger would.
export function directionFrom(canvas, cart, offset) {
  return offset < canvas.clientWidth / 2 + scaleOf(canvas, cart) * cart.anchor[0] ? 1 : -1;
}

function arrow(pen, [x, y], size, colour) {
  const side = Math.sign(size);
  const tip = x - 0.14 * side;
  stroke(pen, [[tip - 0.1 * side - 0.2 * size, y], [tip, y]], colour, 0.035);
  stroke(pen, [[tip - 0.08 * side, y + 0.06], [tip, y], [tip - 0.08 * side, y - 0.06]], colour, 0.035);
}

// `hover` is where the pointer is, which shows the push that a click would give.
export function drawCart(canvas, cart, push, hover) {
  const { pen, width, height } = fresh(canvas);
  if (!cart) return;
  const scale = scaleOf(canvas, cart);
  pen.translate(width / 2, height / 2 + (scale * (cart.high[1] + cart.low[1])) / 2);
  pen.scale(scale, -scale);
  pen.globalAlpha = cart.still ? 0.45 : 1;
  for (const { kind, points, width, centre, radius, size, colour } of cart.shapes) {
    if (kind === "Line") stroke(pen, points, colour, width);
    else if (kind === "Disc") disc(pen, ...centre, radius, colour);
    else if (kind === "Box") {
      pen.fillStyle = colour;
      pen.fillRect(centre[0] - size[0] / 2, centre[1] - size[1] / 2, ...size);
    }
  }
  if (push && cart.pushed) arrow(pen, cart.anchor, push, PUSH);
  else if (hover !== undefined) arrow(pen, cart.anchor, directionFrom(canvas, cart, hover), `${PUSH}50`);
}
