// Canvases that follow their size on the page, and line charts on them.

export function fresh(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext("2d");
  const size = { width: Math.floor(width * devicePixelRatio), height: Math.floor(height * devicePixelRatio) };
  if (canvas.width === size.width && canvas.height === size.height) pen.reset();
  else Object.assign(canvas, size);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = pen.lineCap = "round";
  return { pen, width, height, em: parseFloat(getComputedStyle(canvas).fontSize) };
}

export function stroke(pen, points, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
  pen.setLineDash([]);
}

export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function write(pen, text, x, y, size, colour, align = "center", halo = false) {
  Object.assign(pen, { font: `${size}px system-ui, sans-serif`, fillStyle: colour, textAlign: align, textBaseline: "middle" });
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: size / 3 });
  if (halo) pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

function ticks([low, high], log) {
  if (log) {
    const powers = Array.from({ length: 12 }, (_, power) => 10 ** power);
    return powers.filter((value) => value >= low && value <= high);
  }
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

// Noisy episodes, faintly, under their running mean.
export function learningLines([x, y], colour) {
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const smooth = y.map((_, n) => mean(y.slice(Math.max(0, n - 5), n + 6)));
  return [{ x, y, colour: `${colour}40` }, { x, y: smooth, colour }];
}

// Each line is { x, y, colour }, and may have `dashes` and a `name`.
export function chart(canvas, lines, { x, y, xLabel, title = "", log = false }) {
  const { pen, width, height, em } = fresh(canvas);
  const [left, right, top, bottom] = [2.8 * em, width - em, (title ? 1.5 : 0.6) * em, height - 2.4 * em];
  const warp = log ? Math.log : (value) => value;
  const across = (value) => left + ((warp(value) - warp(x[0])) / (warp(x[1]) - warp(x[0]))) * (right - left);
  const up = (value) => bottom - ((value - y[0]) / (y[1] - y[0])) * (bottom - top);
  for (const value of ticks(y)) {
    stroke(pen, [[left, up(value)], [right, up(value)]], "#e4e7eb", 1);
    write(pen, compact.format(value), left - 0.4 * em, up(value), 0.8 * em, "#52606d", "right");
  }
  for (const value of ticks(x, log)) write(pen, compact.format(value), across(value), bottom + 0.8 * em, 0.8 * em, "#52606d");
  write(pen, xLabel, (left + right) / 2, height - 0.6 * em, 0.8 * em, "#52606d");
  write(pen, title, left, 0.6 * em, 0.9 * em, "#1f2933", "left");
  pen.beginPath();
  pen.rect(left, top - 2, right - left, bottom - top + 4);
  pen.clip();
  for (const line of lines) {
    stroke(pen, line.x.map((value, n) => [across(value), up(line.y[n])]), line.colour, em / 9, line.dashes);
    if (line.name) write(pen, line.name, right, up(line.y[0]) + (up(line.y[0]) < top + 1.4 * em ? 0.9 : -0.9) * em, 0.85 * em, line.colour, "right", true);
  }
}
