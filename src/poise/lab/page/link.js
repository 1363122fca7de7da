// The connection to Python, and a few things that both views need.

export const $ = (id) => document.getElementById(id);

const socket = new WebSocket(`ws://${location.host}/link`);
const opened = new Promise((resolve) => socket.addEventListener("open", resolve));

export async function send(action, details = {}) {
  await opened;
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, ...details }));
}

export function listen(onFrame) {
  socket.addEventListener("message", ({ data }) => {
    if (data instanceof Blob) return save(data, "run.npz");
    const message = JSON.parse(data);
    if (message.error) notify(message.error[0].toUpperCase() + message.error.slice(1) + ".");
    else onFrame(message);
  });
  socket.addEventListener("close", () => notify("The lab has stopped. Start it again, and reload."));
}

export function notify(text) {
  $("notice").textContent = text;
}

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export const count = (number) => number.toLocaleString("en");

export function offer(select, titles) {
  if (!select.length) select.append(...Object.entries(titles).map(([name, title]) => new Option(title, name)));
}
