"""Each tab's session outlives its connection, so that a reload finds all as it was."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter

from fastapi import WebSocket, WebSocketDisconnect

from poise.lab.session import Session
from poise.lab.shared import Opened

FRAME = 1 / 60  # seconds
MOST_TABS = 16  # at once
MOST_KEPT = 64  # sessions; past that, the one that was left longest ago goes
BACKLOG = 64  # messages of one tab; past that, reading waits
TAKEN_OVER, FULL = 4000, 4001  # why a connection is closed


@dataclass
class Tab:
    session: Session
    page: WebSocket | None = None
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)


class Tabs:
    def __init__(self, opened: Opened | None) -> None:
        self._opened, self.by_name = opened, dict[str, Tab]()

    async def attend(self, page: WebSocket, tab: str = "") -> None:
        """A page with a known name takes that tab over from any other."""
        await page.accept()
        name = tab[:64] or str(id(page))
        if sum(bool(each.page) for key, each in self.by_name.items() if key != name) >= MOST_TABS:
            return await page.close(FULL)
        own = self.by_name[name] = self.by_name.pop(name, Tab(Session(self._opened)))
        own.page = page
        for key in [key for key, each in self.by_name.items() if not each.page][:-MOST_KEPT]:
            del self.by_name[key]
        try:
            async with own.busy:
                own.session.attended()
                with suppress(WebSocketDisconnect):
                    await _serve(page, own)
        finally:
            own.page = None if own.page is page else own.page
        return None


async def _serve(page: WebSocket, tab: Tab) -> None:
    inbox: asyncio.Queue[str | None] = asyncio.Queue(BACKLOG)

    async def listen() -> None:
        while (event := await page.receive())["type"] == "websocket.receive":
            await inbox.put(event.get("text"))

    listening, last = asyncio.create_task(listen()), perf_counter()
    sent = last
    try:
        while not (listening.done() and inbox.empty()):
            if tab.page is not page and not listening.done():
                return await page.close(TAKEN_OVER)
            now, texts = perf_counter(), [inbox.get_nowait() for _ in range(inbox.qsize())]
            replies = await asyncio.to_thread(tab.session.tick, texts, min(now - last, 0.2))
            for reply in replies:
                if not listening.done():
                    await (page.send_bytes if isinstance(reply, bytes) else page.send_json)(reply)  # type: ignore[arg-type]
            # After a frame, the next may be due just too late for a whole wait.
            last, sent = now, now if replies else sent
            pause = FRAME / 4 if 0 < now - sent < 2 * FRAME else FRAME
            await asyncio.sleep(max(0.0, now + pause - perf_counter()))
    finally:
        listening.cancel()
