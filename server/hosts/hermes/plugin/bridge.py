"""A process's one connection to a store, shared by all its agents and outliving any of them."""

import threading
from pathlib import Path
from weakref import WeakSet

from .child import EXIT_SECONDS, BridgeError, Child
from .config import Json
from .installation import read_installation
from .outbox import Outbox


class Bridge:
    def __init__(self, db: Path) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._child: Child | None = None
        self._users: WeakSet[object] = WeakSet()
        self.outbox = Outbox(self.call)
        # Sessions whose prompt lacks something that the store believes was sent.
        self.stale_sessions: set[str] = set()
        self._turn_numbers: dict[str, int] = {}

    def begin_turn(self, session_id: str, number: int) -> None:
        """The gateway reports no /undo. It builds a new agent, which counts its turns from the shortened history."""
        if number <= self._turn_numbers.get(session_id, 0):
            self.stale_sessions.add(session_id)
        self._turn_numbers[session_id] = number

    def call(self, request: Json, seconds: float) -> Json:
        with self._lock:
            if self._child is None or not self._child.is_usable():
                self._child = self._start_child()
            child = self._child
        return child.call(request, seconds)

    def join(self, user: object) -> None:
        with self._lock:
            self._users.add(user)

    def leave(self, user: object) -> None:
        """The last agent to leave ends the child and every thread."""
        self.outbox.flush()
        with self._lock:
            self._users.discard(user)
            if self._users:
                return
            sender = self.outbox.pause()
            child, self._child = self._child, None
        if child:
            child.close()
        if sender:
            sender.join(EXIT_SECONDS)

    def _start_child(self) -> Child:
        # Read each time, so that a long-running gateway follows a new install.
        try:
            installation = read_installation()
        except (OSError, ValueError, KeyError) as error:
            raise BridgeError(f'The Memdesk plugin is incomplete: {error}. Run "memdesk install-shim".') from error
        if fault := installation.fault():
            raise BridgeError(fault)
        return Child([installation.node, installation.script, "bridge", "--db", str(self._db)])


_bridges: dict[Path, Bridge] = {}


def bridge_to(db: Path) -> Bridge:
    return _bridges.setdefault(db, Bridge(db))
