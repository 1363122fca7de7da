// Each control with a name asks Python for a value, and shows only what Python has accepted.

import { send, status } from "./link.js";

export const $ = (id) => document.getElementById(id);

export function write(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text;
}

// Redo some elements, if what they are made from has changed.
export function fill(parent, source, make) {
  const key = JSON.stringify(source);
  if (parent.source === key) return;
  parent.source = key;
  parent.replaceChildren(...Object.entries(source).map(([name, item]) => make(name, item)));
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function read(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.stops) return control.stops[control.value];
  return control.matches("select") ? control.value : control.valueAsNumber;
}

export function show(view, { controls, menus }) {
  for (const control of view.querySelectorAll("[name]:not([type=radio])")) {
    const menu = menus[control.dataset.menu ?? control.name];
    if (menu) fill(control, menu, (value, title) => new Option(title, value));
    // What a user is typing, or has asked for and not yet been answered, is left alone.
    if (control.typing || status().waiting) continue;
    const value = control.dataset.menu ? "" : controls[control.name];
    const shown = `${control.stops ? control.stops.indexOf(value) : value}`;
    if (control.type === "checkbox") control.checked = value;
    else if (control.value !== shown) control.value = shown;
  }
}

export function watch(view, redraw) {
  const choose = (control) => send("choose", { name: control.name, value: read(control) });
  view.addEventListener("input", ({ target }) => {
    if (target.type === "number") target.typing = true;
    else if (target.name && target.type !== "radio") choose(target);
  });
  const commit = ({ target }) => {
    if (!target.typing) return;
    target.typing = false;
    if (Number.isFinite(target.valueAsNumber)) choose(target);
    else redraw();
  };
  view.addEventListener("change", commit);
  view.addEventListener("focusout", commit);
}
