"""Writes that the bridge has not confirmed. They go one at a time, oldest first, until each is stored."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from .child import BridgeError
from .config import Json

logger = logging.getLogger(__name__)

WRITE_SECONDS = 5.0
LONGEST_WRITE_SECONDS = 30.0
LONGEST_PAUSE_SECONDS = 10.0
FLUSH_SECONDS = 10.0
FLUSH_TRIES = 2
# These codes blame the request and not the store, so the writes behind it should not wait for ever.
REFUSALS = ("invalid", "too_large", "internal")
MOST_REFUSALS = 5


class Outbox:
    def __init__(self, call: Callable[[Json, float], Json]) -> None:
        self._call = call
        self._changed = threading.Condition()
        self._requests: deque[Json] = deque()
        self._sender: threading.Thread | None = None
        self._failures = 0
        self._refusals = 0

    def post(self, request: Json, wait_seconds: float = 0) -> None:
        """Waits a moment for the write, unless writes are failing."""
        with self._changed:
            self._requests.append(request)
            self._send_now()
            self._changed.wait_for(lambda: not self._requests or self._failures > 0, wait_seconds)

    def flush(self) -> None:
        with self._changed:
            self._send_now()
            enough = self._failures + FLUSH_TRIES
            self._changed.wait_for(lambda: not self._requests or self._failures >= enough, FLUSH_SECONDS)
            if self._requests:
                logger.warning("%d writes to Memdesk still wait, and are lost if Hermes exits.", len(self._requests))

    def pause(self) -> threading.Thread | None:
        """What is left is kept for the next post. Returns the thread, which ends once its current try does."""
        with self._changed:
            sender, self._sender = self._sender, None
            self._changed.notify_all()
            return sender

    def _send_now(self) -> None:
        if self._sender is None and self._requests:
            self._sender = threading.Thread(target=self._send_all, name="memdesk_outbox", daemon=True)
            self._sender.start()
        self._changed.notify_all()

    def _send_all(self) -> None:
        while request := self._oldest():
            try:
                self._call(request, min(WRITE_SECONDS + self._failures, LONGEST_WRITE_SECONDS))
            except BridgeError as error:
                self._note_failure(request, error)
            else:
                self._remove(request)

    def _oldest(self) -> Json | None:
        with self._changed:
            if self._sender is not threading.current_thread():
                return None
            if not self._requests:
                self._sender = None
                return None
            return self._requests[0]

    def _remove(self, request: Json) -> None:
        with self._changed:
            if self._requests and self._requests[0] is request:
                self._requests.popleft()
            self._failures = self._refusals = 0
            self._changed.notify_all()

    def _note_failure(self, request: Json, error: BridgeError) -> None:
        with self._changed:
            self._failures += 1
            self._refusals += error.code in REFUSALS
            if self._refusals >= MOST_REFUSALS:
                logger.error("Memdesk refused a %s, which is dropped: %s", request["method"], error)
                self._remove(request)
                return
            if self._failures == 1:
                logger.warning("A write to Memdesk failed, and will be tried again: %s", error)
            self._changed.notify_all()
            if self._sender is threading.current_thread():
                self._changed.wait(min(self._failures**2 / 10, LONGEST_PAUSE_SECONDS))
