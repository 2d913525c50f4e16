// Carries out the plan given as its argument with the official TypeScript client, 1.x or 2.x, and prints what it saw.

import { createRequire } from "node:module";

const plan = JSON.parse(process.argv[2]);
// The packages are installed in the working directory, not beside this script.
const require = createRequire(`${process.cwd()}/`);
const modules =
  plan.major === 2
    ? ["client", "client/stdio"]
    : ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"];
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...modules.map((name) => require(`@modelcontextprotocol/${name}`)),
);

const transport = plan.url
  ? new StreamableHTTPClientTransport(new URL(plan.url))
  : new StdioClientTransport({ command: plan.command, env: plan.env });
// 1.x tells only its transport which version it agreed on.
let protocol;
const setProtocolVersion = transport.setProtocolVersion?.bind(transport);
transport.setProtocolVersion = (version) => {
  protocol = version;
  setProtocolVersion?.(version);
};

const options = plan.major === 2 ? { versionNegotiation: { mode: plan.mode } } : {};
const client = new Client({ name: "test", version: "0" }, options);
await client.connect(transport);
protocol = client.getNegotiatedProtocolVersion?.() ?? protocol;
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const call of plan.calls) {
  results.push(await client.callTool(call));
}
await client.close();
console.log(JSON.stringify({ protocol, tools, results }));
