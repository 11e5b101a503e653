"""Store memories through the real mem0ai package, with no model, and print what get_all returns.

Usage: write_mem0.py USER_ID < memories.json

Each memory holds the arguments of Memory.add.
"""

import json
import sys
from pathlib import Path

from mem0 import Memory  # type: ignore[import-not-found]
from mem0.embeddings.mock import MockEmbeddings  # type: ignore[import-not-found]

# Both clients are built and never called.
UNUSED = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:0"}}

if __name__ == "__main__":
    vectors = {"path": str(Path.home() / "qdrant"), "embedding_model_dims": 10}
    memory = Memory.from_config(
        {"llm": UNUSED, "embedder": UNUSED, "vector_store": {"provider": "qdrant", "config": vectors}}
    )
    memory.embedding_model = MockEmbeddings()
    for arguments in json.load(sys.stdin.buffer):
        memory.add(infer=False, **arguments)
    json.dump(memory.get_all(filters={"user_id": sys.argv[1]}, top_k=100_000, show_expired=True), sys.stdout)
    memory.vector_store.client.close()
