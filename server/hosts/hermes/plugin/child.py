"""One `memdesk bridge` process. Only its own threads touch the pipes, so a caller never waits past a deadline."""

import json
import logging
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import IO

from .config import Json

logger = logging.getLogger(__name__)

STARTUP_SECONDS = 30.0
IDLE_SECONDS = 600.0
EXIT_SECONDS = 5.0
# A little more than Memdesk keeps of a message, so that it marks the cut. A far longer request would be refused whole.
LONGEST_TEXT = 1_100_000


class BridgeError(Exception):
    """The bridge's own error, or one with the code `unavailable` when no answer came."""

    def __init__(self, message: str, code: str = "unavailable") -> None:
        super().__init__(message)
        self.code = code


def lines_of(pipe: IO[bytes] | None) -> Iterator[bytes]:
    """Unbuffered, because Python aborts at exit if a daemon thread holds a buffer's lock."""
    assert pipe
    rest = b""
    with pipe:
        while chunk := pipe.read(1 << 16):
            *lines, rest = (rest + chunk).split(b"\n")
            yield from lines


class Child:
    def __init__(self, command: list[str]) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=os.path.abspath(os.sep),
                # Ctrl-C is for Hermes. The child leaves when its stdin closes.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise BridgeError(f'Memdesk could not start: {error}. Run "memdesk install-shim" again.') from error
        self._ids = count(1)
        self._lock = threading.Lock()
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._waiting: dict[int, SimpleQueue[Json | None]] = {}
        self._running_tools: set[int] = set()
        self._starting_until = time.monotonic() + STARTUP_SECONDS
        self._retired = False
        self._threads = [
            threading.Thread(target=work, name=f"memdesk{work.__name__}", daemon=True)
            for work in (self._send_requests, self._read_replies, self._log_errors)
        ]
        for thread in self._threads:
            thread.start()

    def is_usable(self) -> bool:
        return not self._retired and self._process.poll() is None

    def call(self, request: Json, seconds: float) -> Json:
        request = {key: value[:LONGEST_TEXT] if isinstance(value, str) else value for key, value in request.items()}
        replies: SimpleQueue[Json | None] = SimpleQueue()
        with self._lock:
            request_id = next(self._ids)
            # Escaped to ASCII, which carries even a lone surrogate.
            line = json.dumps(request | {"id": request_id, "deadline_ms": seconds * 1000}, default=str)
            self._waiting[request_id] = replies
            if request["method"] == "tool":
                self._running_tools.add(request_id)
            if self._retired:
                replies.put(None)
            self._requests.put(f"{line}\n".encode())
        try:
            reply = replies.get(timeout=seconds)
        except Empty:
            self._kill_if_stuck(request_id)
            raise BridgeError(f"Memdesk did not answer in {seconds:g} seconds. A write may still happen.") from None
        finally:
            with self._lock:
                del self._waiting[request_id]
                self._running_tools.discard(request_id)
        if reply is None:
            raise BridgeError('Memdesk stopped before it answered. If this goes on, run "memdesk install-shim" again.')
        if "error" in reply:
            raise BridgeError(reply["error"]["message"], reply["error"]["code"])
        return dict(reply["result"])

    def close(self) -> None:
        self._retired = True
        self._requests.put(None)
        try:
            self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        for thread in self._threads:
            thread.join(EXIT_SECONDS)

    def _kill_if_stuck(self, late_id: int) -> None:
        """Silence is expected while it starts, and while it runs a tool that still has time."""
        with self._lock:
            if time.monotonic() > self._starting_until and not self._running_tools - {late_id}:
                self._retired = True
                self._process.kill()

    def _next_request(self) -> bytes | None:
        """Hermes drops cached agents without shutting them down, so long idleness ends the child too."""
        while True:
            with suppress(Empty):
                return self._requests.get(timeout=IDLE_SECONDS)
            with self._lock:
                if not self._waiting:
                    self._retired = True
                    return None

    def _send_requests(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while line := self._next_request():
                rest = memoryview(line)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read_replies(self) -> None:
        for line in lines_of(self._process.stdout):
            self._starting_until = 0
            # Neither a stray line nor a reply that came too late has anyone waiting for it.
            with suppress(ValueError, KeyError, TypeError):
                reply = json.loads(line.decode("utf-8"))
                self._waiting[reply["id"]].put(reply)
        with self._lock:
            self._retired = True
            for replies in self._waiting.values():
                replies.put(None)
        self._requests.put(None)
        self._process.wait()

    def _log_errors(self) -> None:
        for line in lines_of(self._process.stderr):
            logger.warning("%s", line.decode("utf-8", "replace"))
