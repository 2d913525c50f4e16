// Opens timetable pages in Chromium and prints what a viewer would see in each. The argument is a JSON list of views:
// a `file`, or a tool `call` whose MCP App is shown through the official host bridge.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

// The packages are installed in the working directory, not beside this script.
const require = createRequire(`${process.cwd()}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

function findChromium() {
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return found;
}

/** Runs in the host's page. */
async function host({ html, tool, call, result, theme }) {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 900, height: 0 });
  document.body.append(frame);
  const bridge = new Apps.AppBridge(null, { name: "test", version: "0" }, { serverTools: {} }, { hostContext: { toolInfo: { tool } } });
  bridge.oncalltool = (params) => callTool(params);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = async () => {
    await bridge.sendHostContextChange({ theme });
    await bridge.sendToolInput({ arguments: call.arguments });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
}

async function openApp(page, { command, env, call, mode, declaresApps, theme }) {
  const extensions = declaresApps ? { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } : {};
  const client = new Client({ name: "test", version: "0" }, { capabilities: { extensions }, versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command, env }));
  const tool = (await client.listTools()).tools.find((tool) => tool.name === call.name);
  const [resource] = (await client.readResource({ uri: tool._meta.ui.resourceUri })).contents;
  const result = await client.callTool(call);
  let callsByPage = 0;
  await page.exposeFunction("callTool", (params) => ((callsByPage += 1), client.callTool(params)));
  const stdin = { contents: 'export * from "@modelcontextprotocol/ext-apps/app-bridge"', resolveDir: process.cwd() };
  const bundle = require("esbuild").buildSync({ stdin, bundle: true, write: false, globalName: "Apps" });
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  await page.evaluate(host, { html: resource.text, tool, call, result, theme });
  // The frame has no height until the App has asked for room for its grid.
  await page.waitForFunction(() => document.querySelector("iframe").height > 100);
  await client.close();
  return { result, callsByPage, mimeType: resource.mimeType };
}

/** Runs in the timetable page. */
function describe() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const texts = (selector, root) => all(selector, root).map((found) => found.textContent);
  const box = (found) => found.getBoundingClientRect();
  const title = (card) => card?.querySelector(".title").textContent;
  const cards = all(".card").map((card) => {
    const { left, right, top, bottom } = box(card);
    const label = card.querySelector(".label");
    return {
      title: title(card),
      time: label.querySelector("small").textContent,
      block: title(card.parentElement.closest(".card")),
      room: all(".room").find((room) => box(room).left <= left && right <= box(room).right)?.textContent,
      marks: texts(".mark", label),
      top,
      width: right - left,
      isCut: label.scrollWidth > label.clientWidth || box(label).bottom > bottom,
    };
  });
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const labels = all(".label, .hole").map(box);
  return {
    heading: document.querySelector("header").textContent,
    days: texts("button"),
    notes: texts("footer p, .hole"),
    background: getComputedStyle(document.body).backgroundColor,
    collisions: labels.filter((one, index) => labels.slice(0, index).some((other) => overlap(one, other))).length,
    cards,
  };
}

const browser = await require("playwright-core").chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
const seen = [];
for (const view of JSON.parse(process.argv[2])) {
  const colorScheme = view.file ? view.theme : "light";
  const page = await browser.newPage({ colorScheme, timezoneId: "Asia/Tokyo" });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(`requested ${request.url()}`));
  const app = view.file ? void (await page.goto(pathToFileURL(view.file).href)) : await openApp(page, view);
  const frame = page.frames().at(-1);
  if (view.click) await frame.getByRole("button", { name: view.click }).click();
  seen.push({ ...(await frame.evaluate(describe)), ...app, faults });
  await page.close();
}
await browser.close();
console.log(JSON.stringify(seen));
