"""What `memdesk install-shim` recorded, as it applies where the plugin now runs."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .config import FOLDER, Json, installed_home


@dataclass(frozen=True)
class Installation:
    node: str
    script: str
    tools: list[Json]
    core_tools: list[str]

    def fault(self) -> str:
        missing = next((path for path in (self.node, self.script) if not os.path.isfile(path)), None)
        if missing is None:
            return ""
        return (
            f'{missing} is gone. Run "memdesk install-shim" again. If Hermes is in a container, only its home is '
            f"shared with the host: install Memdesk inside the container, under {installed_home()}, and run it there."
        )


def read_installation() -> Installation:
    """A container has the home under another path, and a Node of its own."""
    written = json.loads((FOLDER / "installation.json").read_bytes())
    node = _first_file(written["node"], shutil.which("node"))
    script = _first_file(written["script"], _beside_home(written["script"], written["home"]))
    return Installation(node, script, written["tools"], written["core_tools"])


def _first_file(recorded: str, other: str | None) -> str:
    return other if other and not os.path.isfile(recorded) and os.path.isfile(other) else recorded


def _beside_home(path: str, recorded_home: str) -> str | None:
    """A profile's home lies inside the one that is shared, so the way there may lead upwards."""
    if Path(path).drive != Path(recorded_home).drive:
        return None
    return os.path.normpath(installed_home() / os.path.relpath(path, recorded_home))
