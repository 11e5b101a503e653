"""Loads an installed plugin without Hermes, and calls the hooks that arrive on stdin, one JSON object a line."""

import gc
import importlib
import json
import subprocess
import sys
import threading
from collections import defaultdict
from types import SimpleNamespace
from typing import Any

socket_events: list[str] = []
sys.addaudithook(lambda event, _: socket_events.append(event) if event.startswith("socket.") else None)

sys.path.insert(0, sys.argv[1])
plugin = importlib.import_module("memdesk")


def new_provider() -> object:
    registered: list[object] = []
    plugin.register(SimpleNamespace(register_memory_provider=registered.append))
    return registered[0]


def process_state() -> dict[str, Any]:
    processes = [found for found in gc.get_objects() if isinstance(found, subprocess.Popen)]
    return {
        "children": [process.pid for process in processes if process.poll() is None],
        "threads": threading.active_count(),
        "socket_events": socket_events,
    }


def lose_next_confirmation() -> None:
    """As if the child had died between its commit and its reply."""
    real_call = plugin.child.Child.call

    def call(child: object, request: dict[str, Any], seconds: float) -> object:
        result = real_call(child, request, seconds)
        if request["method"] != "capture":
            return result
        plugin.child.Child.call = real_call
        raise plugin.child.BridgeError("The reply was lost.")

    plugin.child.Child.call = call


providers: defaultdict[str, object] = defaultdict(new_provider)

for line in sys.stdin.buffer:
    call = json.loads(line)
    result = None
    if call["hook"] == "state":
        result = process_state()
    elif call["hook"] == "set_idle_seconds":
        plugin.child.IDLE_SECONDS = call["args"][0]
    elif call["hook"] == "lose_next_confirmation":
        lose_next_confirmation()
    else:
        # Hermes passes callbacks, which JSON cannot carry.
        extra = {"status_callback": print} if call["hook"] == "initialize" else {}
        result = getattr(providers[call["agent"]], call["hook"])(*call["args"], **call["kwargs"], **extra)
    print(json.dumps(result), flush=True)
