"""Write sessions to the home's state.db through Hermes' own SessionDB.

Usage: write_history.py < sessions.json

Each session holds the arguments of create_session, `said` (the user and the assistant by turns) and perhaps `end`.
"""

import json
import sys
from importlib import import_module
from itertools import cycle

history = import_module("hermes_state").SessionDB()
for session in json.load(sys.stdin.buffer):
    said, end = session.pop("said"), session.pop("end", None)
    session_id = history.create_session(**session)
    for role, content in zip(cycle(["user", "assistant"]), said):
        history.append_message(session_id, role, content)
    if end:
        history.end_session(session_id, end)
history.close()
