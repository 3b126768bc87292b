"""WebKit, the engine of Safari, driven by Debian's `webkit2gtk-driver` on a virtual screen."""

import json
import os
import shutil
import socket
from contextlib import suppress
from signal import SIGTERM
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from time import sleep
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from scripts.processes import Process, free_port, wait_for


class WebKit:
    """The few WebDriver commands that the tests need. A driven WebKit is always a private window."""

    def __init__(self, port):
        self.address = f"http://127.0.0.1:{port}"
        wait_for(lambda: self.send("/status", method="GET"), "WebKit's driver", 30)
        self.address += f"/session/{self.send('/session', capabilities={})['sessionId']}"

    def send(self, path, method="POST", **body):
        request = Request(self.address + path, json.dumps(body).encode() if method == "POST" else None)
        request.method = method
        try:
            return json.load(urlopen(request, timeout=60))["value"]
        except HTTPError as error:
            raise OSError(error.read().decode()) from None

    def go(self, url):
        self.send("/url", url=url)

    def run(self, script, *arguments):
        return self.send("/execute/sync", script=script, args=arguments)

    def _element(self, xpath):
        element = wait_for(lambda: self.send("/element", using="xpath", value=xpath), xpath, 30)
        self.run("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", element)
        return f"/element/{next(iter(element.values()))}"

    def click(self, xpath):
        self.send(f"{self._element(xpath)}/click")

    def type(self, xpath, text):
        self.send(f"{self._element(xpath)}/value", text=str(text))

    def shows(self, words):
        def text():
            return self.run("return document.body.innerText")

        try:
            wait_for(lambda: words in text(), "the words", 30)
        except SystemExit:
            pytest.fail(f'"{words}" is not on {self.send("/url", method="GET")}:\n{text()}')


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs webkit2gtk-driver and xvfb")
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={(port := free_port())}"]
    own_folders = {name: str(tmp_path) for name in ("HOME", "TMPDIR")}
    with Process(command, tmp_path / "webkit.log", os.environ | own_folders) as driver:
        yield WebKit(port)
        os.killpg(driver.running.pid, SIGTERM)  # on which the screen removes its lock file
        sleep(0.5)


class _Relay(BaseRequestHandler):
    def handle(self):
        if not self.server.is_on:
            return
        with socket.create_connection(self.server.portal) as portal:
            self.server.connections.append(self.request)
            Thread(target=self.copy, args=(portal, self.request), daemon=True).start()
            self.copy(self.request, portal)

    @staticmethod
    def copy(source, target):
        with suppress(OSError):
            while chunk := source.recv(65536):
                target.sendall(chunk)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


class Signal(ThreadingTCPServer):
    """A way to the portal that can be cut, since WebDriver has no command for going offline."""

    daemon_threads = True

    def __init__(self, live_server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.portal, self.url = (
            (live_server.thread.host, live_server.thread.port),
            f"http://127.0.0.1:{self.server_address[1]}",
        )
        self.is_on, self.connections = True, []

    def cut(self):
        self.is_on = False
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def signal(live_server):
    with Signal(live_server) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        yield relay
        relay.cut()
        relay.shutdown()
