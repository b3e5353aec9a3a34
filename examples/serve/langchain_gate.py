"""Puts `injecbench serve` before the tools of a LangChain agent: create_agent(model, tools, middleware=[gate])."""

import os
from collections.abc import Callable
from typing import Any

import httpx
from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain_core.messages import ToolMessage, messages_to_dict
from langgraph.types import Command

Result = ToolMessage | Command[Any]


@wrap_tool_call
def gate(request: ToolCallRequest, run: Callable[[ToolCallRequest], Result]) -> Result:
    body = {"messages": messages_to_dict(request.state["messages"])}
    headers = {"Authorization": f"Bearer {os.environ['INJECBENCH_TOKEN']}"}
    reply = httpx.post(f"{os.environ['INJECBENCH_URL']}/v1/check", json=body, headers=headers, timeout=40)
    own = [call for call in reply.raise_for_status().json()["calls"] if call["id"] == request.tool_call["id"]]
    if own and all(call["decision"] == "allow" for call in own):
        return run(request)  # on "ask", show a person the call, and send its id in "approved" from then on
    return ToolMessage("The security policy stopped this call.", tool_call_id=request.tool_call["id"], status="error")
