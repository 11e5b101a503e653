"""The snapshots that the bridge keeps of a store, found without starting it."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

SHARED_NAME = "memdesk-snapshot.db"


def snapshots_of(store: Path) -> list[Path]:
    """One store in a folder has the shared name, and the others add to their own."""
    own_name = re.compile(re.escape(store.name) + r"-snapshot(-\d+)?\.db")
    named = sorted(path for path in store.parent.glob("*.db") if own_name.fullmatch(path.name))
    shared = store.with_name(SHARED_NAME)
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
