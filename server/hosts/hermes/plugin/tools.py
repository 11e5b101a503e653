"""Which of the tools a conversation's requests carry."""

import inspect

from .config import Json
from .installation import Installation


def tools_to_send(installation: Installation, config: Json, platform: object) -> list[Json]:
    """Upkeep is a scheduled job's work. A chat reaches it through one tool, and is spared the rest of the schemas."""
    if (config.get("tools") or ("all" if platform == "cron" else "core")) == "all":
        return installation.tools
    return [tool for tool in installation.tools if tool["name"] in installation.core_tools]


def accept_unsent_tools(installation: Installation) -> None:
    """Skills and scripts name tools that a chat was not sent, and Hermes would run the one with the nearest name.

    It gives a provider no way to say otherwise, so this finds the agent whose hook is running and extends its list.
    """
    frame = inspect.currentframe()
    while frame:
        accepted = getattr(frame.f_locals.get("agent"), "valid_tool_names", None)
        # Without the core tools, the person has switched the memory toolset off.
        if isinstance(accepted, set) and accepted.issuperset(installation.core_tools):
            accepted.update(tool["name"] for tool in installation.tools)
            return
        frame = frame.f_back
