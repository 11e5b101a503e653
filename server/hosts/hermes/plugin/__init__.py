"""Memdesk's MemoryProvider for Hermes. `memdesk install-shim` writes this folder, and overwrites any edit."""

from pathlib import Path
from typing import Any

from .provider import MemdeskProvider

SKILL = Path(__file__).parent / "skills" / "local-memory-maintenance" / "SKILL.md"


def register(ctx: Any) -> None:  # noqa: ANN401 - Hermes' context has no importable type.
    ctx.register_memory_provider(MemdeskProvider())
    if hasattr(ctx, "register_skill"):
        ctx.register_skill("maintenance", SKILL)
