import { readFileSync } from "node:fs";
import { shippedPath } from "@tercet/runtime";
import type { Hono } from "hono";
import { etag } from "hono/etag";

const FILES = { "console.js": "text/javascript", "console.css": "text/css", "icon.svg": "image/svg+xml" };
const PAGES = ["/", "/runs/:run_id", "/inbox", "/fleet"];

/** They hold no data, so they need no token. */
export function serveConsole(app: Hono): void {
  const serve = (path: string, name: string, type: string, status: 200 | 404 = 200) => {
    const text = readFileSync(shippedPath(`dist/console/${name}`), "utf8");
    const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" };
    app.get(path, etag(), (context) => context.body(text, status, headers));
  };
  for (const [name, type] of Object.entries(FILES)) serve(`/${name}`, name, type);
  for (const page of PAGES) serve(page, "index.html", "text/html");
  serve("*", "index.html", "text/html", 404);
}
