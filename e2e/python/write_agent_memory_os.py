"""Write a store and a bundle through the real agent-memory-os package, and print what each agent may read.

Usage: write_agent_memory_os.py HOME BUNDLE < description.json

It leaves as a killed process would, with its last commits still in the WAL.
"""

import json
import os
import sys

from agent_memory_os import MemoryClient  # type: ignore[import-not-found]

if __name__ == "__main__":
    description = json.load(sys.stdin.buffer)
    client = MemoryClient(home=sys.argv[1])
    for agent in description["agents"]:
        client.register_agent(agent)
    for team in description["teams"]:
        client.create_team(team["id"])
        for agent in team["members"]:
            client.add_team_member(team["id"], agent)
    for project in description["projects"]:
        client.create_project(project["id"], project["team"])
        for agent in project["members"]:
            client.add_project_member(project["id"], agent)
    for memory in description["memories"]:
        client.add(**memory)
    for newer, older in description["supersedes"]:
        client.link(newer, older, relation="supersedes")
    for memory_id in description["deleted"]:
        client.delete(memory_id)
    client.export_bundle(sys.argv[2])
    readable = {
        agent: [hit.record.content for hit in client.search(description["query"], requester_agent_id=agent, limit=99)]
        for agent in description["agents"]
    }
    print(json.dumps(readable), flush=True)
    os._exit(0)
