"""Carries out the plan given as its argument with the official Python client, 1.x or 2.x, and prints what it saw.

Before that it may print an address to sign in at, or "paused", and wait for a line in answer.
"""

import asyncio
import json
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qs, urlsplit
from urllib.request import urlopen

import mcp
from mcp.client.streamable_http import streamable_http_client


def ask(question: str) -> str:
    print(question, flush=True)
    return input()


class Storage:
    tokens: Any = None
    client: Any = None

    async def get_tokens(self) -> Any:
        return self.tokens

    async def set_tokens(self, tokens: Any) -> None:
        self.tokens = tokens

    async def get_client_info(self) -> Any:
        return self.client

    async def set_client_info(self, client: Any) -> None:
        self.client = client


def signing_in_1(url: str) -> Any:
    """An HTTP client for 1.x, which leaves the callback to its caller."""
    import httpx
    from mcp.client.auth import OAuthClientProvider
    from mcp.shared.auth import OAuthClientMetadata

    async def show(page: str) -> None:
        print(page, flush=True)

    async def receive() -> tuple[str, str]:
        answer = parse_qs(urlsplit(input()).query)
        return answer["code"][0], answer["state"][0]

    description = OAuthClientMetadata(client_name="test", redirect_uris=["http://localhost:1/callback"])
    return httpx.AsyncClient(auth=OAuthClientProvider(url, description, Storage(), show, receive), timeout=120)


def signing_in_2() -> Any:
    from mcp.client.oauth import BrowserAuth

    async def show(page: str) -> None:
        threading.Thread(target=lambda: urlopen(ask(page)).close(), daemon=True).start()

    return BrowserAuth("test", open_url=show)


@asynccontextmanager
async def connect(plan: dict[str, Any]) -> AsyncIterator[tuple[Any, str]]:
    """A connected client and the protocol version that it agreed on."""
    server = plan.get("url") or mcp.StdioServerParameters(command=plan["command"], env=plan["env"])
    if plan["major"] == 2:
        async with mcp.Client(server, mode=plan["mode"], auth=signing_in_2() if "oauth" in plan else None) as client:
            yield client, client.protocol_version
    else:
        http = signing_in_1(server) if "oauth" in plan else None
        transport = streamable_http_client(server, http_client=http) if "url" in plan else mcp.stdio_client(server)
        async with transport as (read, write, *_), mcp.ClientSession(read, write) as session:
            yield session, (await session.initialize()).protocolVersion


async def main(plan: dict[str, Any]) -> None:
    async with connect(plan) as (client, protocol):
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = []
        for call in plan["calls"]:
            if "pause" in call:
                ask("paused")
            results.append(await client.call_tool(call["name"], call["arguments"]))
    as_sent = [result.model_dump(mode="json", by_alias=True) for result in results]
    print(json.dumps({"protocol": protocol, "tools": tools, "results": as_sent}))


asyncio.run(main(json.loads(sys.argv[1])))
