// Carries out the plan given as its argument with the official TypeScript client, 1.x or 2.x, and prints what it saw.
// Before that it may print an address to sign in at, or "paused", and wait for a line in answer.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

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

async function ask(question) {
  const lines = createInterface({ input: process.stdin });
  const answer = new Promise((resolve) => lines.once("line", resolve));
  console.log(question);
  return answer.finally(() => lines.close());
}

const redirectUrl = "http://localhost:1/callback";
const kept = {};
const authProvider = plan.oauth && {
  redirectUrl,
  clientMetadata: { client_name: "test", redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  invalidateCredentials: (what) => void delete kept[what],
  redirectToAuthorization: async (page) => void (kept.answer = new URL(await ask(page.href)).searchParams),
};

let client, transport, protocol;
async function connect() {
  transport = plan.url
    ? new StreamableHTTPClientTransport(new URL(plan.url), { authProvider })
    : new StdioClientTransport({ command: plan.command, env: plan.env });
  // 1.x tells only its transport which version it agreed on.
  const setProtocolVersion = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (version) => {
    protocol = version;
    setProtocolVersion?.(version);
  };
  client = new Client({ name: "test", version: "0" }, plan.major === 2 ? { versionNegotiation: { mode: plan.mode } } : {});
  await client.connect(transport);
}

/** The SDK gives up a request for which it sends the user to sign in. */
async function signingIn(request) {
  try {
    return await request();
  } catch (error) {
    if (!kept.answer) throw error;
    await transport.finishAuth(plan.major === 2 ? kept.answer : kept.answer.get("code"));
    delete kept.answer;
    return request();
  }
}

await signingIn(connect);
protocol = client.getNegotiatedProtocolVersion?.() ?? protocol;
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const { pause, ...call } of plan.calls) {
  if (pause) await ask("paused");
  results.push(await signingIn(() => client.callTool(call)));
}
await client.close();
console.log(JSON.stringify({ protocol, tools, results }));
