"""Runs one of Hermes' scheduled jobs through its real scheduler, and delivers nothing.

With a second argument the job loads the memory provider, as it does in releases after 0.19.
"""

import sys
from importlib import import_module

job_id, *with_memory = sys.argv[1:]
agent_class = import_module("run_agent").AIAgent
construct = agent_class.__init__


def construct_with_memory(agent: object, **options: object) -> None:
    construct(agent, **options | {"skip_memory": False})


if with_memory:
    agent_class.__init__ = construct_with_memory

succeeded, _, _, error = import_module("cron.scheduler").run_job(import_module("cron.jobs").get_job(job_id))
sys.exit(0 if succeeded else error)
