"""Store each line of stdin as a message and as a fact through hermes-local-memory, and echo it once it is stored.

Usage: write_each_line.py STORE SESSION PEER OBSERVER
"""

import sys

from hermes_local_memory import LocalMemoryStore


def write_each_line(path: str, session: str, peer: str, observer: str) -> None:
    store = LocalMemoryStore(path)
    for line in sys.stdin:
        content = line.strip()
        # The package does this whenever one of its commands or conversations starts.
        store.initialize()
        store.add_message(session_id=session, peer_id=peer, role="user", content=content)
        store.add_fact(subject_peer_id=peer, observer_peer_id=observer, content=content)
        print(content, flush=True)


if __name__ == "__main__":
    write_each_line(*sys.argv[1:])
