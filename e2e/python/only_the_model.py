"""As sitecustomize.py, lets Python reach one loopback address and nothing else.

ALLOWED_ADDRESS is that address, as 127.0.0.1:PORT. Every destination asked for, allowed or not, goes in NETWORK_LOG.
"""

import os
import socket
from collections.abc import Callable
from typing import Any

ALLOWED = os.environ["ALLOWED_ADDRESS"]
LOG = os.environ["NETWORK_LOG"]


def guard(owner: object, name: str, destination_in: Callable[[tuple[Any, ...]], object]) -> None:
    original = getattr(owner, name)

    def guarded(*args: object, **kwargs: object) -> object:
        asked = destination_in((*args, *kwargs.values()))
        destination = f"{asked[0]}:{asked[1]}" if isinstance(asked, tuple) else str(asked)
        with open(LOG, "a", encoding="utf-8") as log:
            print(destination, file=log)
        if destination != ALLOWED:
            raise PermissionError(f"This test may not reach {destination}")
        return original(*args, **kwargs)

    setattr(owner, name, guarded)


guard(socket, "getaddrinfo", lambda args: args[:2])
for lookup in ("gethostbyname", "gethostbyname_ex", "gethostbyaddr", "getnameinfo"):
    guard(socket, lookup, lambda args: args[0])
for method in ("connect", "connect_ex", "sendto"):
    guard(socket.socket, method, lambda args: args[-1])
