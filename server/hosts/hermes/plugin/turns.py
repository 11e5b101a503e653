"""What was said in a turn, by whom and for whom, from the shapes that Hermes uses."""

import os
import sys
import threading
from collections import deque

from .config import Json


def text_of(content: object) -> str:
    """Text, a list of parts, or None. An image's bytes are never kept."""
    if isinstance(content, list | tuple):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return "[image]" if "image" in str(content.get("type")) else text_of(content.get("text"))
    return "" if content is None else str(content)


def plain_fields(values: Json, *keys: str) -> Json:
    """Hermes passes callbacks among its arguments, so only named texts and numbers go on."""
    return {key: str(values[key]) for key in keys if isinstance(values.get(key), str | int) and values[key] != ""}


def author_of(account_id: object, name: object, is_bot: object) -> Json:
    author = plain_fields({"author_id": account_id, "author_name": name}, "author_id", "author_name")
    return (author if "author_id" in author else {}) | ({"author_is_bot": True} if is_bot else {})


def _session_variable(name: str, default: str) -> str:
    # Importing it would load the whole gateway. Until Hermes has, it could only answer from the environment.
    read = getattr(sys.modules.get("gateway.session_context"), "get_session_env", os.getenv)
    return str(read(name, default))


def job_delivery() -> Json:
    """Hermes blanks a job's chat when it delivers to none. Anything else, or not knowing, may mean a group."""
    chat = [_session_variable(f"HERMES_CRON_AUTO_DELIVER_{part}", "unknown") for part in ("PLATFORM", "CHAT_ID")]
    return {"delivery": "local"} if chat == ["", ""] else {}


def run_source() -> Json:
    """A kanban worker, or another program that runs Hermes as a tool, is on the platform `cli` like the owner."""
    source = "kanban" if os.getenv("HERMES_KANBAN_TASK") else _session_variable("HERMES_SESSION_SOURCE", "")
    return plain_fields({"source": source.strip()}, "source")


class Authors:
    """A turn is stored on another thread, perhaps after the next one has begun, so its author is kept until then."""

    def __init__(self) -> None:
        self.current: Json = {}
        self._lock = threading.Lock()
        self._unstored: deque[tuple[str, Json]] = deque(maxlen=50)

    def begin_turn(self, message: str, author: Json) -> None:
        with self._lock:
            self.current = author
            self._unstored.append((message, author))

    def end_turn(self, message: str) -> Json:
        """Nobody, if it could have been either of two people."""
        with self._lock:
            turns = [turn for turn in self._unstored if turn[0] == message] or list(self._unstored)
            if not turns:
                return {}
            while self._unstored.popleft() is not turns[0]:
                pass
            author = turns[0][1]
            return author if all(other == author for _, other in turns) else {}
