"""Print the arguments that Hermes would give Honcho's client in this home, and its agent's name.

The client is replaced by `dict`, and Hermes' installer by an empty module, so nothing is sent or fetched.
"""

import json
import sys
from importlib import import_module
from types import ModuleType

sdk = ModuleType("honcho")
vars(sdk)["Honcho"] = dict
sys.modules.update({"honcho": sdk, "tools.lazy_deps": ModuleType("tools.lazy_deps")})

import_module("hermes_cli.env_loader").load_hermes_dotenv()
plugin = import_module("plugins.memory.honcho.client")
config = plugin.HonchoClientConfig.from_global_config()
# Hermes withholds some keys from a local server. Memdesk has always sent them, so this is the key as it was resolved.
json.dump(plugin.get_honcho_client(config) | {"ai_peer": config.ai_peer, "api_key": config.api_key}, sys.stdout)
