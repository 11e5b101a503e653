"""Add messages through hermes-local-memory until stdin closes, then print the longest wait in seconds.

Usage: keep_writing.py STORE
"""

import sys
import threading
import time

from hermes_local_memory import LocalMemoryStore

PAUSE_SECONDS = 0.1


def keep_writing(store: LocalMemoryStore) -> float:
    with store.connect() as connection:
        session_id, peer_id = connection.execute("select session_id, peer_id from messages limit 1").fetchone()
    stdin_reader = threading.Thread(target=sys.stdin.read, daemon=True)
    stdin_reader.start()
    longest = 0.0
    while stdin_reader.is_alive():
        start = time.perf_counter()
        store.add_message(session_id=session_id, peer_id=peer_id, role="user", content="Still here")
        longest = max(longest, time.perf_counter() - start)
        stdin_reader.join(PAUSE_SECONDS)
    return longest


if __name__ == "__main__":
    print(keep_writing(LocalMemoryStore(sys.argv[1])))
