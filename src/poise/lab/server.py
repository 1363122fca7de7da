"""The lab's server: one page and one WebSocket, for this machine's browser alone."""

import asyncio
import mimetypes
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from poise.api.run import Run
from poise.errors import PoiseError, whole_number
from poise.lab.session import opening
from poise.lab.setups import MOST_BYTES, Language
from poise.lab.tabs import Tabs
from poise.language import catalogue
from poise.settings import Json

HOST = "127.0.0.1"
USUAL_PORT = 8642  # so that one lab's link opens in another as it is


def application(port: int, tabs: Tabs) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    app.websocket("/link")(tabs.attend)

    @app.get("/words/{language}")
    def words(language: Language) -> dict[str, str]:
        return catalogue(language)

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


class Lab:
    """A lab that is being served."""

    def __init__(self, run: Run | None, port: int | None) -> None:
        self._tabs = Tabs(opening(run) if run else None)
        self._listener = _listener(port)
        port = self._listener.getsockname()[1]
        options: Json = {"log_level": "warning", "lifespan": "off", "ws_max_size": 16 * MOST_BYTES}
        config = uvicorn.Config(
            application(port, self._tabs), **options, timeout_graceful_shutdown=1
        )
        self.address, self._server = f"http://{HOST}:{port}/", uvicorn.Server(config)

    def serve(self) -> None:
        with self._listener:
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True

    def __repr__(self) -> str:
        return f"<Lab at {self.address}>"


def _listener(port: int | None) -> socket.socket:
    """Without a port, it is the usual one if that is free, and else any."""
    with suppress(OSError):
        if port is None:
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, whole_number("port", port or 0, 0, 65535)))
    except OSError as error:
        raise PoiseError(f"cannot use port {port}: {error.strerror}") from None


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
