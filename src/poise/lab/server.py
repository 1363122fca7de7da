"""The lab's server: one page and one WebSocket, for this machine's browser alone."""

import asyncio
import mimetypes
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from time import perf_counter

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from poise.api.run import Run
from poise.errors import PoiseError, whole_number
from poise.lab.messages import MOST_BYTES
from poise.lab.session import Session, opening
from poise.settings import Json

HOST = "127.0.0.1"
FRAME = 1 / 60  # seconds
MOST_TABS = 16
BACKLOG = 64  # messages of one tab; past that, reading waits


def application(port: int, run: Run | None = None) -> ASGIApp:
    first = opening(run) if run else ("maze", None)
    app = FastAPI(openapi_url=None)
    tabs = asyncio.Semaphore(MOST_TABS)

    @app.websocket("/link")
    async def link(page: WebSocket) -> None:
        if tabs.locked():
            return await page.close()
        async with tabs:
            await page.accept()
            return await _attend(page, Session(*first))

    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say otherwise
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return _for_own_page(app, port)


def _for_own_page(app: ASGIApp, port: int) -> ASGIApp:
    """Refuse other sites, whether they call directly or point a name of theirs at this address."""
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        if headers.get("host") in hosts and headers.get("origin", own) == own:
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse("The lab answers only its own page.", 403)(scope, receive, send)

    return guarded


async def _attend(page: WebSocket, session: Session) -> None:
    inbox: asyncio.Queue[str | None] = asyncio.Queue(BACKLOG)

    async def listen() -> None:
        while (event := await page.receive())["type"] == "websocket.receive":
            await inbox.put(event.get("text"))

    listening, last = asyncio.create_task(listen()), perf_counter()
    try:
        with suppress(WebSocketDisconnect):
            while not listening.done():
                now, texts = perf_counter(), [inbox.get_nowait() for _ in range(inbox.qsize())]
                for reply in await asyncio.to_thread(session.tick, texts, min(now - last, 0.2)):
                    if not listening.done():
                        await (
                            page.send_bytes(reply)
                            if isinstance(reply, bytes)
                            else page.send_json(reply)
                        )
                last = now
                await asyncio.sleep(max(0.0, now + FRAME - perf_counter()))
    finally:
        listening.cancel()


class Lab:
    """A lab that is being served."""

    def __init__(self, run: Run | None, port: int | None) -> None:
        """Without a port, any free one will do."""
        try:
            self._listener = socket.create_server((HOST, whole_number("port", port or 0, 0, 65535)))
        except OSError as error:
            raise PoiseError(f"cannot use port {port}: {error.strerror}") from None
        port = self._listener.getsockname()[1]
        options: Json = {"log_level": "warning", "lifespan": "off", "ws_max_size": 16 * MOST_BYTES}
        config = uvicorn.Config(application(port, run), **options, timeout_graceful_shutdown=1)
        self.address, self._server = f"http://{HOST}:{port}/", uvicorn.Server(config)

    def serve(self) -> None:
        with self._listener:
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True

    def __repr__(self) -> str:
        return f"<Lab at {self.address}>"


def serve(run: Run | None, port: int | None, browser: bool) -> Lab:
    """Until Ctrl-C. A notebook's thread has an event loop of its own, so there it gets another."""
    lab, beside = Lab(run, port), _has_loop()
    print(
        f"The lab is at {lab.address}  ({'its stop()' if beside else 'Ctrl-C'} stops it)",
        flush=True,
    )
    if browser:
        webbrowser.open(lab.address)
    if beside:
        threading.Thread(target=lab.serve, daemon=True).start()
    else:
        lab.serve()
    return lab


def _has_loop() -> bool:
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False
