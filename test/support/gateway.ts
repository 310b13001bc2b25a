import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { folderWith, parseLines } from "./files.ts";

export const TOKENS = {
  wall: "r".repeat(32),
  shop: "s".repeat(32),
  desk: "a".repeat(32),
  night: "n".repeat(32),
};

export function tokensFile() {
  const roles = { wall: "read", shop: "submit", desk: "answer", night: "answer" };
  const tokens = Object.entries(TOKENS).map(([name, token]) => [name, { role: roles[name], token }]);
  return join(folderWith({ "tokens.yaml": Object.fromEntries(tokens) }), "tokens.yaml");
}

/** Not `fetch`, which would not let a test choose the Host. */
export function open(url, { method = "GET", headers = {}, body } = {}) {
  return new Promise((resolve, reject) =>
    request(url, { method, headers, agent: false }, resolve).on("error", reject).end(body),
  );
}

export function apiAt(url, token) {
  const headersOf = (more) => ({ ...(token && { authorization: `Bearer ${token}` }), ...more });
  async function call(path, { headers, ...options }) {
    const response = await open(`${url}/api${path}`, { ...options, headers: headersOf(headers) });
    const body = await text(response);
    const isJson = response.headers["content-type"]?.startsWith("application/json");
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(body) : body };
  }
  return {
    get: (path, headers) => call(path, { headers }),
    post: (path, body = {}, headers = {}) =>
      call(path, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      }),
    delete: (path) => call(path, { method: "DELETE" }),
    open: (path) => open(`${url}/api${path}`, { headers: headersOf() }),
  };
}

/**
 * On a free port, with the gateway's own key. It stops with the stack. Unless it is given tokens, its calls and links
 * carry the one that it made.
 */
export async function startGateway(stack, env = {}, { until = "ready" } = {}) {
  const running = stack.launch("gateway", { TERCET_PORT: "0", ...env });
  await running.printed(`"msg":"${until}"`);
  const { url } = parseLines(running.stdout).find((line) => line.url);
  const token = env.TERCET_TOKENS
    ? undefined
    : readFileSync(join(stack.folder, ".tercet/stack-secrets/gateway.token"), "utf8").trim();
  const linkTo = (path) => `${url}${path}${token ? `#token=${token}` : ""}`;
  return { running, url, linkTo, ...apiAt(url, token), as: (name) => apiAt(url, TOKENS[name] ?? name) };
}

export const framesIn = (stream) =>
  [...stream.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)].map(([, id, data]) => ({ id, ...JSON.parse(data) }));
