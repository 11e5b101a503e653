"""Play a conversation through a memory provider, and print its tools and each call's result.

Usage: play_provider.py theirs|ours < scene.json

The store and the plugin are those in HERMES_HOME. The scene's shape is Scene in e2e/compatibility/differential/tools.ts.
"""

import json
import os
import sys
from importlib import import_module
from typing import Any

from hermes_local_memory import LocalMemoryProvider


def play(side: str, scene: dict[str, Any]) -> dict[str, Any]:
    provider = (
        LocalMemoryProvider() if side == "theirs" else import_module("plugins.memory").load_memory_provider("memdesk")
    )
    tools = provider.get_tool_schemas()
    provider.initialize(hermes_home=os.environ["HERMES_HOME"], **scene["initialize"])
    results: dict[str, Any] = {}
    packet = None
    for label, call in scene["calls"].items():
        if isinstance(call, dict):
            provider.sync_turn(call["user"], call["assistant"])
            continue
        name, args = call
        if args.get("packet") == "the last one":
            args["packet"] = packet
        result = results[label] = json.loads(provider.handle_tool_call(name, args))
        packet = result.get("packet") or next(iter(result.get("plan", {}).get("packets", [])), packet)
    if hasattr(provider, "shutdown"):
        provider.shutdown()
    return {"tools": tools, "results": results}


if __name__ == "__main__":
    print(json.dumps(play(sys.argv[1], json.load(sys.stdin.buffer))))
