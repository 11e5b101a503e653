"""Write a store through the real hermes-local-memory package.

Usage: write_store.py STORE < description.json

The description's shape is StoreDescription in e2e/support/python-package.ts.
"""

import json
import sys
from pathlib import Path
from typing import Any

from hermes_local_memory import LocalMemoryStore

Description = dict[str, list[dict[str, Any]]]


def write_store(path: Path, description: Description) -> None:
    store = LocalMemoryStore(path)
    store.initialize()
    for peer in description.get("peers", []):
        store.upsert_peer(peer.pop("id"), **peer)
    for alias in description.get("aliases", []):
        store.set_alias(**alias)
    for session in description.get("sessions", []):
        store.upsert_session(session.pop("id"), **session)
    for message in description.get("messages", []):
        store.add_message(**message)
    for fact in description.get("facts", []):
        store.add_fact(fact_id=fact.pop("id", None), **fact)
    for card in description.get("cards", []):
        store.set_card(**card)
    for summary in description.get("summaries", []):
        store.add_summary(scope="session", scope_id=summary.pop("session_id"), **summary)


if __name__ == "__main__":
    write_store(Path(sys.argv[1]), json.load(sys.stdin.buffer))
