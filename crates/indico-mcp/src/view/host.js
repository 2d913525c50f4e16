// The page's side of the MCP Apps protocol: JSON-RPC with the host that frames it.

const DRAWING = "indico-mcp/drawing";
const awaited = new Map();
let tool, toolArguments;

const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** Gives nothing if the host refuses. */
function request(method, params) {
  const id = awaited.size + 1;
  send({ id, method, params });
  return new Promise((resolve) => awaited.set(id, resolve));
}

function follow({ theme, toolInfo, containerDimensions: room }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  if (room) fit(room.height ?? Math.min(room.maxHeight ?? 720, 720));
  tool ??= toolInfo?.tool;
}

async function show(result) {
  // Over HTTP, older protocols do not tell the server that a client has Apps. Then the page asks for itself.
  const isHarmless = tool && (tool.annotations?.readOnlyHint || toolArguments?.dry_run === true);
  if (!result._meta?.[DRAWING] && !result.isError && isHarmless && toolArguments && !toolArguments.cursor) {
    result = await request("tools/call", { name: tool.name, arguments: toolArguments, _meta: { [DRAWING]: true } });
  }
  if (result?._meta?.[DRAWING]) draw(result._meta[DRAWING]);
}

const notifications = new Map([
  ["ui/notifications/host-context-changed", follow],
  ["ui/notifications/tool-input", (params) => (toolArguments = params.arguments)],
  ["ui/notifications/tool-result", show],
]);

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result } = data;
  if (!method) awaited.get(id)?.(result);
  else if (id === undefined) notifications.get(method)?.(params);
  else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
  else send({ id, error: { code: -32601, message: "Method not found" } });
});

// The frame's height follows the page's, so the page must not follow the frame's.
follow({ containerDimensions: {} });
const appInfo = { name: "Indico timetable", version: "1" };
follow((await request("ui/initialize", { protocolVersion: "2026-01-26", appInfo, appCapabilities: {} })).hostContext);
send({ method: "ui/notifications/initialized" });
new ResizeObserver(() =>
  send({ method: "ui/notifications/size-changed", params: { height: document.body.offsetHeight } }),
).observe(document.body);
