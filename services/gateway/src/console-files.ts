import { readFileSync } from "node:fs";
import { locateShippedFile } from "@tercet/config";
import type { Hono } from "hono";
import { etag } from "hono/etag";

const CONTENT_TYPE_BY_FILE = {
  "console.js": "text/javascript",
  "console.css": "text/css",
  "icon.svg": "image/svg+xml",
};
const PAGE_PATHS = ["/", "/runs/:run_id", "/inbox", "/fleet"];

/** The console's files hold no data, so they are served without a token. */
export function serveConsole(app: Hono): void {
  const serveFile = (path: string, name: string, type: string, status: 200 | 404 = 200) => {
    const text = readFileSync(locateShippedFile(`dist/console/${name}`), "utf8");
    const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" };
    app.get(path, etag(), (context) => context.body(text, status, headers));
  };
  for (const [name, type] of Object.entries(CONTENT_TYPE_BY_FILE)) serveFile(`/${name}`, name, type);
  for (const page of PAGE_PATHS) serveFile(page, "index.html", "text/html");
  serveFile("*", "index.html", "text/html", 404);
}
