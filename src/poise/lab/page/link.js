// The connection to Python, which holds all the state. It comes back by itself.

const TAKEN_OVER = 4000;
const FULL = 4001;
const RETRY = 400; // milliseconds

let socket;
let listener;
let fileName;
let unheard = 0;
let live = false; // once this connection has brought a frame

const newName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const status = () => ({ live, waiting: unheard > 0 });

export function send(action, details = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return listener.onStatus("lost");
  unheard += 1;
  socket.send(JSON.stringify({ do: action, ...details }));
  listener.onStatus("sent");
}

export function connect(given = listener) {
  listener = given;
  sessionStorage.tab ||= newName();
  socket = new WebSocket(`ws://${location.host}/link?tab=${sessionStorage.tab}`);
  // A lab that has never heard of this tab takes its set-up from the address.
  socket.onopen = () => location.hash && send("offer", { link: location.hash.slice(1) });
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) return save(data, fileName);
    const message = JSON.parse(data);
    fileName = message.saveAs ?? fileName;
    if (message.notice) listener.onNotice(message.notice);
    if (!message.view) return;
    unheard -= message.heard;
    live = true;
    listener.onFrame(message);
  };
  socket.onclose = ({ code }) => {
    if (code === TAKEN_OVER) sessionStorage.tab = newName(); // by a copy of this tab
    [live, unheard] = [false, 0];
    listener.onStatus(code === FULL ? "full" : "lost");
    setTimeout(connect, RETRY);
  };
}

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

addEventListener("pagehide", () => socket.close());
