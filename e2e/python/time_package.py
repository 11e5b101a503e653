"""Call hermes-local-memory in process, as Hermes does, and time each call.

Usage: time_package.py STORE

Each line of input is a JSON list: a method of Calls, then its arguments. Each line of output is {"ms", "result"}.
"""

import json
import sys
from contextlib import closing
from time import perf_counter

from hermes_local_memory import LocalMemoryProvider, LocalMemoryStore

RESULTS = 10
BEST_MESSAGES = """
    SELECT messages.* FROM messages_fts JOIN messages ON messages.id = messages_fts.rowid
    WHERE messages_fts MATCH ? ORDER BY bm25(messages_fts) LIMIT ?
"""


class Calls:
    def __init__(self, path: str) -> None:
        self.store = LocalMemoryStore(path)
        self.provider = LocalMemoryProvider(path)

    def start(self, session: str, platform: str, user_id: str, agent: str) -> None:
        self.provider.initialize(session, platform=platform, user_id=user_id, agent_identity=agent)

    def prefetch(self, query: str) -> str:
        return self.provider.prefetch(query)

    def build_context(self, subject: str, observer: str, query: str) -> str:
        return self.store.build_context(subject_peer_id=subject, observer_peer_id=observer, query=query)

    def sync_turn(self, user: str, assistant: str) -> None:
        self.provider.sync_turn(user, assistant)

    def search_facts(self, query: str) -> list[list[int]]:
        return [fact["evidence_message_ids"] for fact in self.store.search(query, limit=RESULTS)]

    def search_messages(self, query: str) -> list[int]:
        """The package searches only facts. This puts the query that it would build to its index of messages."""
        any_word = " OR ".join('"{}"'.format(word.replace('"', '""')) for word in query.split())
        with closing(self.store.connect()) as connection:
            return [row["id"] for row in connection.execute(BEST_MESSAGES, (any_word, RESULTS))]

    def synchronous(self) -> int:
        with closing(self.store.connect()) as connection:
            return int(connection.execute("PRAGMA synchronous").fetchone()[0])


if __name__ == "__main__":
    calls = Calls(sys.argv[1])
    for line in sys.stdin.buffer:
        name, *args = json.loads(line)
        started = perf_counter()
        result = getattr(calls, name)(*args)
        print(json.dumps({"ms": (perf_counter() - started) * 1000, "result": result}), flush=True)
