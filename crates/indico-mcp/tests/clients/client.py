"""Carries out the plan given as its argument with the official Python client, 1.x or 2.x, and prints what it saw."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import mcp
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connect(plan: dict[str, Any]) -> AsyncIterator[tuple[Any, str]]:
    """A connected client and the protocol version that it agreed on."""
    server = plan.get("url") or mcp.StdioServerParameters(command=plan["command"], env=plan["env"])
    if plan["major"] == 2:
        async with mcp.Client(server, mode=plan["mode"]) as client:
            yield client, client.protocol_version
    else:
        transport = streamable_http_client(server) if "url" in plan else mcp.stdio_client(server)
        async with transport as (read, write, *_), mcp.ClientSession(read, write) as session:
            yield session, (await session.initialize()).protocolVersion


async def main(plan: dict[str, Any]) -> None:
    async with connect(plan) as (client, protocol):
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(call["name"], call["arguments"]) for call in plan["calls"]]
    as_sent = [result.model_dump(mode="json", by_alias=True) for result in results]
    print(json.dumps({"protocol": protocol, "tools": tools, "results": as_sent}))


asyncio.run(main(json.loads(sys.argv[1])))
