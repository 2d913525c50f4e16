// A client that lives in a web page signs in to the server in Firefox, and prints what its user saw. The argument has
// the server's `origin`, the client's `name` and the `user`.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

import { launch } from "./firefox.mjs";

const { origin, name, user } = JSON.parse(process.argv[2]);
const site = createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end('<p id="home">Client'));
await once(site.listen(0, "127.0.0.1"), "listening");
// Under this name it is another site than the server.
const home = `http://localhost:${site.address().port}/`;
const verifier = "v".repeat(43);

/** Runs in the client's page. */
async function register(origin, client_name, home) {
  const json = async (...request) => (await fetch(...request)).json();
  const headers = { "Content-Type": "application/json", "MCP-Protocol-Version": "2025-11-25" };
  const challenge = (await fetch(`${origin}/mcp`, { method: "POST", headers })).headers.get("WWW-Authenticate");
  const { authorization_servers } = await json(challenge.match(/resource_metadata="(.*?)"/)[1], { headers });
  const provider = await json(`${authorization_servers[0]}/.well-known/oauth-authorization-server`, { headers });
  const body = JSON.stringify({ client_name, redirect_uris: [home] });
  return { ...provider, ...(await json(provider.registration_endpoint, { method: "POST", headers, body })) };
}

/** Runs in the client's page, when the user is back. */
async function whoami(origin, { token_endpoint, client_id }, code_verifier) {
  const code = new URLSearchParams(location.search).get("code");
  const form = new URLSearchParams({ grant_type: "authorization_code", client_id, code, code_verifier });
  const { access_token } = await (await fetch(token_endpoint, { method: "POST", body: form })).json();
  const headers = { Authorization: `Bearer ${access_token}`, Accept: "application/json, text/event-stream", "Content-Type": "application/json" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "indico_whoami" } });
  return (await fetch(`${origin}/mcp`, { method: "POST", headers, body })).text();
}

/** Runs in the consent page. */
function describe() {
  return {
    ...Object.fromEntries([...document.querySelectorAll("dd")].map((shown) => [shown.id, shown.textContent])),
    markup: document.querySelectorAll("img, b, script").length,
    isStyled: getComputedStyle(document.body).maxWidth !== "none",
  };
}

/** Runs in the client's page. */
function frame(src) {
  return new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload: () => onload() })));
}

const browser = await launch("light");
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const press = (button) => Promise.all([page.waitForNavigation(), page.click(button)]);
  await page.goto(home);
  const client = await page.evaluate(register, origin, name, home);
  const code_challenge = createHash("sha256").update(verifier).digest("base64url");
  const query = { response_type: "code", client_id: client.client_id, code_challenge, code_challenge_method: "S256" };
  const start = `${client.authorization_endpoint}?${new URLSearchParams(query)}`;

  const inFrames = [];
  for (const address of [`${origin}/healthz`, start]) {
    await page.evaluate(frame, address);
    inFrames.push(await page.frames().at(-1).evaluate(() => document.body.textContent));
  }
  await page.goto(start);
  const consent = await page.evaluate(describe);
  await press("[name=refuse]");
  const refused = await page.evaluate(() => location.href);

  await page.goto(start);
  await press("[name=allow][value=write]");
  await page.type("[name=identifier]", user.identifier);
  await page.type("[name=password]", user.password);
  await press(".login-form-button");
  await press("[name=confirm]");
  console.log(JSON.stringify({ consent, inFrames, refused, whoami: await page.evaluate(whoami, origin, client, verifier) }));
} finally {
  await browser.close();
  site.close();
}
