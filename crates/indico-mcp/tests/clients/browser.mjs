// Opens timetable pages in Firefox and prints what a viewer would see in each. The argument is a JSON list of views:
// a `file`, or a tool `call` whose MCP App is shown through the official host bridge. A view may have a window
// `size`, `actions` to take first (`click` a button by its text, `type`, `press` a key), and a `pdf` to print to.

import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

import { launch } from "./firefox.mjs";

// The packages are installed in the working directory, not beside this script.
const require = createRequire(`${process.cwd()}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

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
  const text = (selector, root = document) => root.querySelector(selector)?.textContent;
  const texts = (selector, root) => all(selector, root).map((found) => found.textContent);
  const box = (found) => found.getBoundingClientRect();
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const [grid, list] = ["main", "aside"].map((selector) => box(document.querySelector(selector)));
  const title = (card) => card?.querySelector(".title").textContent;
  const place = (found) => {
    const { left, right } = box(found);
    const room = all(".room").find((room) => box(room).left <= left && right <= box(room).right);
    return { block: title(found.parentElement.closest(".card")), room: room?.textContent };
  };
  const cards = all("main .card").map((card) => {
    const { top, bottom, width } = box(card);
    const label = card.querySelector(".label");
    const start = box(label.querySelector(".title"));
    return {
      title: title(card),
      ...place(card),
      time: text(".when", label),
      people: text(".people", label),
      labels: text(".labels", label),
      marks: texts(".marks .mark", label),
      fields: texts(":scope > .field", label),
      parts: texts(".parts li", label),
      tone: card.dataset.tone,
      isCurrent: card.hasAttribute("aria-current"),
      isDim: getComputedStyle(label).opacity < 1,
      isInSight: label.contains(document.elementFromPoint(start.left + 2, start.top + 2)),
      top,
      width,
      isCut: label.scrollWidth > label.clientWidth || box(label).bottom > bottom,
    };
  });
  const labels = all("main :is(.label, .hole, .trace)").map(box);
  const rows = (section) => all(".row", section).map((row) => texts("p, .link span, .field", row));
  return {
    heading: text("header"),
    warnings: texts("body > .warnings li"),
    days: texts(".day"),
    day: text(".day[aria-pressed=true]"),
    position: text("output"),
    rooms: texts(".room"),
    notes: texts("main :is(.hole, .empty)"),
    traces: all("main .trace").map((trace) => ({ ...place(trace), text: texts(":scope > *", trace).join(" ") })),
    list: Object.fromEntries(all("aside details").map((section) => [text("summary", section), rows(section)])),
    gridHeight: grid.height,
    listHeight: list.height,
    overflows: document.documentElement.scrollWidth > innerWidth || document.body.scrollHeight > innerHeight,
    background: getComputedStyle(document.body).backgroundColor,
    collisions: labels.filter((one, index) => labels.slice(0, index).some((other) => overlap(one, other))).length,
    cards,
  };
}

/** Runs in each page before its own scripts, because Firefox does not report a request for a local file. */
function watchLoads() {
  window.loads = [];
  const note = ({ target }) => (target.src || target.href) && loads.push(`requested ${target.src || target.href}`);
  for (const type of ["load", "error"]) document.addEventListener(type, note, true);
}

async function look(browser, view) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  // Firefox draws the triangle of a <details> with a built-in font.
  const isOwn = (request) => request.isNavigationRequest() || request.url().startsWith("data:font/");
  page.on("request", (request) => isOwn(request) || faults.push(`requested ${request.url()}`));
  await page.evaluateOnNewDocument(watchLoads);
  if (view.size) await page.setViewport({ width: view.size[0], height: view.size[1] });
  const app = view.file ? void (await page.goto(pathToFileURL(view.file).href)) : await openApp(page, view);
  const frame = page.frames().at(-1);
  for (const { click, type, press } of view.actions ?? []) {
    if (click) await frame.click(`button::-p-text(${click})`);
    if (type) await page.keyboard.type(type);
    if (press) await page.keyboard.press(press);
  }
  const description = await frame.evaluate(describe);
  if (view.pdf) await page.pdf({ path: view.pdf, format: "A4" });
  faults.push(...(await frame.evaluate(() => loads)));
  await page.close();
  return { ...description, ...app, faults };
}

const [browsers, seen] = [{}, []];
try {
  for (const view of JSON.parse(process.argv[2])) {
    const colorScheme = view.file ? view.theme : "light";
    seen.push(await look((browsers[colorScheme] ??= await launch(colorScheme)), view));
  }
} finally {
  await Promise.all(Object.values(browsers).map((browser) => browser.close()));
}
console.log(JSON.stringify(seen));
