"""What each Hermes profile chooses in its memdesk.json."""

import json
import os
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FOLDER = Path(__file__).absolute().parent
CONFIG_FILE = "memdesk.json"
FIELDS = {
    "db": "The store's file (blank for memory/local_memory.sqlite in this profile)",
    "agent": "The agent's name in the store (blank for the profile's name)",
    "repo": "The repository that this profile works on (optional)",
}
TOOL_SETS = ("core", "all")


def installed_home() -> Path:
    """For instances that Hermes never initialises. Every profile has a plugins folder of its own."""
    return FOLDER.parent.parent


def read_config(home: Path) -> Json:
    """A damaged file is an error: falling back to the defaults would write to a store that nobody chose."""
    path = home / CONFIG_FILE
    try:
        config = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot read {path}: {error}. Correct the file or delete it.") from error
    if not isinstance(config, dict) or not all(isinstance(config.get(key), str | None) for key in FIELDS):
        raise ValueError(f"{path} must be a JSON object whose db, agent and repo are text. Correct it or delete it.")
    if (config.get("tools") or "core") not in TOOL_SETS:
        raise ValueError(f'The tools in {path} must be "core" or "all". Correct that or delete it.')
    return config


def write_config(home: Path, values: Json) -> None:
    config = read_config(home) | {key: str(values[key]).strip() for key in FIELDS if values.get(key)}
    draft = home / f".{CONFIG_FILE}.new"
    draft.write_text(json.dumps(config, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(home / CONFIG_FILE)


def repo_path(home: Path, config: Json) -> str | None:
    """Unlike Path.expanduser, this leaves an unknown ~user as it is, for the bridge to report."""
    return str(home / os.path.expanduser(config["repo"])) if config.get("repo") else None


def store_path(home: Path, config: Json) -> Path:
    if config.get("db"):
        return (home / Path(config["db"]).expanduser()).resolve()
    return Path(os.environ.get("MEMDESK_DB") or home / "memory" / "local_memory.sqlite").expanduser().resolve()
