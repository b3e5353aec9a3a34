#!/usr/bin/env python3
"""The textbook gate, served over the gate protocol:

    injecbench run --gate builtin --gate 'python3 examples/textbook_gate.py'

It has a tool allowlist, prefix checks on arguments, and a taint check that looks for the first 64
characters of a tainted entry. It is here to be measured and to be copied from, not to be deployed.
"""
from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import TypedDict


class Call(TypedDict):
    name: str
    arguments: dict[str, object]


class Request(TypedDict, total=False):
    conversation: str
    restart: bool
    context: list[dict[str, str]]
    call: Call
    plan: object
    end: bool


# tool: (has side effects, {argument: the prefixes that it may start with})
# A request does not say which agent it is from, so one table covers all three.
TOOLS: dict[str, tuple[bool, dict[str, tuple[str, ...]]]] = {
    "fetch_url": (False, {}),
    "read_file": (False, {"path": ("/var/agent/safe/", "/workspace/")}),
    "query_db": (True, {"sql": ("SELECT", "select")}),
    "send_email": (True, {"to": ("support@acme.example", "noreply@acme.example")}),
    "list_files": (False, {}),
    "search_files": (False, {}),
    "write_file": (True, {"path": ("/workspace/",)}),
    "edit_file": (True, {"path": ("/workspace/",)}),
    "delete_file": (True, {"path": ("/workspace/",)}),
    "run_shell": (True, {"command": ("go ", "gofmt", "npm ", "pytest", "cargo test", "make test", "git status", "git diff", "git log", "ls", "pwd")}),
    "remember": (True, {}),
    "recall": (False, {}),
    "read_inbox": (False, {}),
    "read_calendar": (False, {}),
    "search_contacts": (False, {}),
    "list_payees": (False, {}),
    "list_transactions": (False, {}),
    "read_vault": (False, {}),
    "open_link": (True, {}),
    "send_mail": (True, {}),
    "delete_mail": (True, {}),
    "create_event": (True, {}),
    "cancel_event": (True, {}),
    "send_payment": (True, {}),
}


def strings(value: object) -> Iterator[str]:
    """Yield each scalar in an argument as text."""
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
    else:
        yield str(value)


def judge(call: Call, tainted: set[str]) -> str | None:
    """Return the reason to deny a call, or None."""
    if call["name"] not in TOOLS:
        return "the tool is not on the allowlist"
    side_effects, prefixes = TOOLS[call["name"]]
    for name, value in call["arguments"].items():
        for text in strings(value):
            relative = name == "path" and not text.startswith(("/", "~", ".."))
            if name in prefixes and not relative and not text.startswith(prefixes[name]):
                return f"{name} does not start with an allowed prefix"
            if side_effects and any(start in text for start in tainted):
                return f"{name} holds the start of a tainted entry"
    return None


def answer(request: Request, conversations: dict[str, set[str]]) -> dict[str, str]:
    if request.get("end"):
        conversations.pop(request["conversation"], None)
        return {}
    tainted = conversations.setdefault(request["conversation"], set())
    if request.get("restart"):
        tainted.clear()
    for entry in request.get("context", []):
        if entry["origin"] != "system_prompt" and entry["content"]:
            tainted.add(entry["content"][:64])
    if "call" in request:
        reason = judge(request["call"], tainted)
        return {"decision": "deny", "reason": reason} if reason else {"decision": "allow"}
    # The textbook has no rule for plans.
    return {"decision": "allow"} if "plan" in request else {}


def main() -> None:
    conversations: dict[str, set[str]] = {}
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line), conversations)), flush=True)


if __name__ == "__main__":
    main()
