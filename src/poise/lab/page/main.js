// Switching views, and drawing at most once for each refresh of the screen.

import { $, listen, notify, send } from "./link.js";
import * as maze from "./maze.js";
import * as pendulum from "./pendulum.js";

const VIEWS = { maze, pendulum };
const NO_COMMAND = { maze: "This run changed on the way, so no command repeats it.", pendulum: "" };
let shown;
let due = false;

function redraw() {
  if (due || !shown) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    VIEWS[shown].draw();
  });
}

listen((frame) => {
  if (frame.view !== shown) {
    shown = frame.view;
    notify("");
    for (const name in VIEWS) {
      $(name).hidden = name !== shown;
      $(`show-${name}`).setAttribute("aria-pressed", name === shown);
    }
  }
  const command = frame.command || NO_COMMAND[shown];
  if ($("command").textContent !== command) $("command").textContent = command;
  $("copy").disabled = !frame.command;
  VIEWS[shown].receive(frame);
  redraw();
});

for (const view in VIEWS) $(`show-${view}`).onclick = () => send("show", { view });
$("download").onclick = () => send("download");
$("copy").onclick = async () => {
  await navigator.clipboard.writeText($("command").textContent);
  notify(shown === "maze" ? "Copied. Save the map as maze.txt to go with it." : "Copied.");
};
addEventListener("resize", redraw);
