"""Hermes' hooks, each turned into a request of the bridge. No failure of memory reaches the chat."""

import json
import logging
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from .bridge import Bridge, bridge_to
from .child import BridgeError
from .config import FIELDS, Json, installed_home, read_config, repo_path, store_path, write_config
from .installation import read_installation
from .tools import accept_unsent_tools, tools_to_send
from .turns import Authors, author_of, job_delivery, plain_fields, run_source, text_of

if TYPE_CHECKING:
    MemoryProvider = object
else:
    try:
        from agent.memory_provider import MemoryProvider
    except ImportError:
        MemoryProvider = object

logger = logging.getLogger(__name__)

# Hermes stops waiting for recall after 8 seconds.
RECALL_SECONDS = 5.0
TOOL_SECONDS = 30.0
WRITE_WAIT_SECONDS = 1.0

SHARED_SNAPSHOT = "memdesk-snapshot.db"

CONVERSATION_FIELDS = ("platform", "agent_context", "user_id", "user_name", "chat_id", "chat_type", "session_title")

PROMPT_BLOCK = """# Local Memory
Memdesk keeps your long-term memory, and what bears on a message arrives with it. Look further with memory_search, \
memory_context or memory_get_card. Save a fact with memory_conclude, mend one that has changed, is over or is wrong \
with memory_correct, and rewrite a card with memory_set_card. \
A result with the status pending_review waits for the owner's approval: say so, and do not call it saved."""


class MemdeskProvider(MemoryProvider):
    def __init__(self) -> None:
        self._installation = read_installation()
        # Hermes routes the tools that it gets before `initialize`, and sends those that it gets after.
        self._tools = self._installation.tools
        self._bridge: Bridge | None = None
        self._why_no_bridge = "Memdesk has not been initialised for this conversation."
        self._conversation: Json = {"session_id": ""}
        self._authors = Authors()
        self._instance = str(uuid4())

    @property
    def name(self) -> str:
        return "memdesk"

    def is_available(self) -> bool:
        return not self.unavailable_reason()

    def unavailable_reason(self) -> str:
        return self._installation.fault()

    def get_tool_schemas(self) -> list[Json]:
        return self._tools

    def system_prompt_block(self) -> str:
        return PROMPT_BLOCK

    def get_config_schema(self) -> list[Json]:
        return [{"key": key, "description": description} for key, description in FIELDS.items()]

    def save_config(self, values: Json, hermes_home: str, **_: object) -> None:
        write_config(Path(hermes_home), values)

    def get_status_config(self, provider_config: object = None, **_: object) -> Json:
        config = read_config(installed_home())
        status = config | {"db": str(store_path(installed_home(), config)), "problem": self.unavailable_reason()}
        return plain_fields(status, *FIELDS, "problem")

    def backup_paths(self) -> list[str]:
        """Hermes backs up its own home anyway. For a store elsewhere, the snapshot is the copy that cannot tear."""
        home = installed_home().resolve()
        snapshots = _snapshots_of(store_path(home, read_config(home)))
        return [str(path) for path in snapshots if not path.is_relative_to(home)]

    def initialize(self, session_id: str, **kwargs: object) -> None:
        home = Path(str(kwargs.get("hermes_home") or installed_home())).expanduser().absolute()
        try:
            config = read_config(home)
        except ValueError as error:
            self._why_no_bridge = str(error)
            logger.error("%s", error)
            return
        self._conversation = {
            **plain_fields(kwargs, *CONVERSATION_FIELDS),
            **plain_fields({"agent": config.get("agent") or kwargs.get("agent_identity")}, "agent"),
            **job_delivery(),
            **run_source(),
            "session_id": str(session_id or uuid4()),
            "hermes_home": str(home),
            "hermes_python": sys.executable,
            "instance": self._instance,
            "repo": repo_path(home, config),
        }
        self._tools = tools_to_send(self._installation, config, kwargs.get("platform"))
        self._bridge = bridge_to(store_path(home, config))
        self._post(self._request("start"), wait_seconds=0)

    def on_turn_start(self, turn_number: int, message: object, **kwargs: object) -> None:
        accept_unsent_tools(self._installation)
        author = author_of(kwargs.get("author_id"), kwargs.get("author_name"), kwargs.get("author_is_bot"))
        self._authors.begin_turn(text_of(message), author)
        if self._bridge:
            self._bridge.begin_turn(self._conversation["session_id"], turn_number)

    def prefetch(self, query: object, *, session_id: str = "", **_: object) -> str:
        if not self._bridge:
            return ""
        session_id = session_id or self._conversation["session_id"]
        stale = self._bridge.stale_sessions
        request = self._request("recall", session_id, query=text_of(query), afresh=session_id in stale)
        stale.discard(session_id)
        try:
            return str(self._call(request, RECALL_SECONDS)["text"])
        except BridgeError as error:
            stale.add(session_id)
            logger.warning("This turn has no memory: %s", error)
            return ""

    def queue_prefetch(self, query: object, **_: object) -> None:
        """Recall fetched ahead would answer the previous question."""

    def handle_tool_call(self, tool_name: str, args: object, **_: object) -> str:
        try:
            result = self._call(self._request("tool", name=tool_name, args=args), TOOL_SECONDS)
        except BridgeError as error:
            result = {"success": False, "error": str(error)}
        return json.dumps(result, ensure_ascii=False)

    def sync_turn(
        self,
        user_content: object,
        assistant_content: object,
        *,
        session_id: str = "",
        turn_author: object = None,
        **_: object,
    ) -> None:
        user, assistant = text_of(user_content), text_of(assistant_content)
        author = self._authors.end_turn(user)
        if isinstance(turn_author, dict):
            author = author_of(turn_author.get("id"), turn_author.get("name"), turn_author.get("is_bot"))
        self._post(self._request("capture", session_id, author, turn_id=uuid4().hex, user=user, assistant=assistant))

    def on_memory_write(
        self, action: str, target: str, content: object, metadata: Json | None = None, **_: object
    ) -> None:
        write = {"action": action, "target": target, "content": text_of(content)}
        self._post(self._request("mirror") | write | plain_fields(metadata or {}, "old_text"))

    def on_delegation(self, task: object, result: object, **_: object) -> None:
        self._post(self._request("episode", task=text_of(task), result=text_of(result)))

    def on_pre_compress(self, messages: object, **_: object) -> str:
        self._recall_afresh()
        return ""

    def on_session_switch(
        self, new_session_id: str, *, reset: bool = False, rewound: bool = False, reason: str = "", **_: object
    ) -> None:
        if new_session_id and new_session_id != self._conversation["session_id"]:
            self._conversation = self._conversation | {"session_id": str(new_session_id), "session_title": None}
        if reset or rewound or reason == "compression":
            self._recall_afresh()

    def on_session_end(self, messages: object, **_: object) -> None:
        """Every turn was stored as it ended."""

    def shutdown(self, **_: object) -> None:
        if not self._bridge:
            return
        if self._conversation["session_id"] in self._bridge.stale_sessions:
            # Another process may resume the session, so the store has to know.
            self._post(self._request("recall", query="", afresh=True), wait_seconds=0)
        self._post(self._request("end"), wait_seconds=0)
        self._bridge.leave(self)

    def _recall_afresh(self) -> None:
        if self._bridge:
            self._bridge.stale_sessions.add(self._conversation["session_id"])

    def _request(self, method: str, session_id: str = "", author: Json | None = None, **fields: object) -> Json:
        conversation = self._conversation | (self._authors.current if author is None else author)
        if session_id and session_id != conversation["session_id"]:
            conversation |= {"session_id": session_id, "session_title": None}
        return {"method": method, "conversation": conversation, **fields}

    def _call(self, request: Json, seconds: float) -> Json:
        if not self._bridge:
            raise BridgeError(self._why_no_bridge)
        self._bridge.join(self)
        return self._bridge.call(request, seconds)

    def _post(self, request: Json, wait_seconds: float = WRITE_WAIT_SECONDS) -> None:
        if self._bridge:
            self._bridge.join(self)
            self._bridge.outbox.post(request, wait_seconds)


def _snapshots_of(store: Path) -> list[Path]:
    """One store in a folder has the shared name, and the others add to their own."""
    own_name = re.compile(re.escape(store.name) + r"-snapshot(-\d+)?\.db")
    named = sorted(path for path in store.parent.glob("*.db") if own_name.fullmatch(path.name))
    shared = store.with_name(SHARED_SNAPSHOT)
    if not shared.is_file():
        return named
    owner = _owner_of(shared)
    return [shared, *named] if owner == store.name or (owner is None and not named) else named


def _owner_of(snapshot: Path) -> str | None:
    """None for a snapshot that does not say."""
    try:
        with closing(sqlite3.connect(f"{snapshot.as_uri()}?immutable=1", uri=True)) as db:
            row = db.execute("SELECT value_json FROM desk_memos WHERE key = 'snapshot'").fetchone()
        return bytes.fromhex(json.loads(row[0])["store"]).decode() if row else None
    except (sqlite3.Error, ValueError, KeyError):
        return None
