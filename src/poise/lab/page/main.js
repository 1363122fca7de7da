// The frame that is shown, the notices, and what both views have. It draws once for each refresh.

import { $, show, watch, write } from "./controls.js";
import { connect, send, status } from "./link.js";
import * as maze from "./maze.js";
import * as pendulum from "./pendulum.js";
import { speak, t } from "./words.js";

const VIEWS = { maze, pendulum };
const NOTICE = 8000; // milliseconds
const PATIENCE = 400; // before it says that Python is busy

export let frame;
let due = false;
let fading;
let slow;

function notify(text) {
  clearTimeout(fading);
  write($("notice"), text);
  fading = setTimeout(() => write($("notice"), ""), NOTICE);
}

function setState(state) {
  if (document.body.dataset.state === state) return;
  document.body.dataset.state = state;
  clearTimeout(slow);
  const lost = t("No connection. If the lab has stopped, start it again: this page will go on.");
  write($("state"), { lost, full: t("The lab has too many tabs. Close one.") }[state]);
  const busy = () => write($("state"), t("Working. The first time, this compiles for a few seconds."));
  if (state === "waiting") slow = setTimeout(busy, PATIENCE);
}

function redraw() {
  if (due || !frame) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    draw();
  });
}

function draw() {
  for (const name in VIEWS) {
    $(name).hidden = name !== frame.view;
    $(`show-${name}`).ariaPressed = name === frame.view;
  }
  VIEWS[frame.view].draw(frame, redraw);
  show($(frame.view), frame);
  const { command, hasRun } = frame.panels[chosen()];
  write($("command"), command || t("No command gives just this table."));
  $("copy").disabled = !command;
  $("download").disabled = !hasRun;
  $("share").disabled = !frame.link;
  $("which").hidden = frame.panels.length < 2;
  frame.panels.forEach(({ title }, n) => write($("which").options[n], title));
  if (!status().live || status().waiting) return;
  if (location.hash.slice(1) !== frame.link) history.replaceState(null, "", frame.link ? `#${frame.link}` : "/");
  setState("ready");
}

const chosen = () => Math.min($("which").selectedIndex, frame.panels.length - 1);

async function copy(text, said) {
  await navigator.clipboard.writeText(text).then(() => notify(said), () => notify(t("The browser refused to copy.")));
}

setState("waiting");
speak("en");
connect({
  onFrame(next) {
    if (next.language !== document.documentElement.lang) speak(next.language).then(redraw);
    frame = next;
    VIEWS[frame.view].receive?.(frame);
    redraw();
  },
  onNotice: notify,
  onStatus(change) {
    if (change === "sent") notify("");
    setState(change === "sent" ? "waiting" : change);
    redraw();
  },
});

for (const view in VIEWS) {
  $(`show-${view}`).onclick = () => send("show", { view });
  watch($(view), redraw);
  VIEWS[view].listen({ shown: () => (frame?.view === view ? frame : null), redraw, notify });
}
for (const button of document.querySelectorAll("[data-do]")) button.onclick = () => send(button.dataset.do);
$("language").onclick = () => send("speak", { language: frame?.language === "zh" ? "en" : "zh" });
$("which").onchange = redraw;
$("download").onclick = () => send("download", { panel: chosen() });
$("copy").onclick = () => {
  const said = frame.needsFile ? t("Copied. Save the map as maze.txt to go with it.") : t("Copied.");
  copy(frame.panels[chosen()].command, said);
};
$("share").onclick = () => copy(`${location.origin}/#${frame.link}`, t("Copied. It opens this set-up in any lab."));
$("open").onclick = () => {
  const link = prompt(t("Paste a link from another lab."));
  if (link) send("open", { link });
};
addEventListener("hashchange", () => location.hash && send("open", { link: location.hash }));
addEventListener("resize", redraw);
