import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** A new folder with these files. It goes with the test run's throwaway home. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isData = typeof content !== "string" && !Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isData ? JSON.stringify(content) : content);
  }
  return folder;
}

export const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const readLines = (path) => (existsSync(path) ? parseLines(readFileSync(path, "utf8")) : []);

export async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Below the range from which the system hands out ports, so that no other server is given it before it is used. */
export async function freePort() {
  const [server, port] = [createServer(), randomInt(10_000, 32_000)];
  const isFree = await once(server.listen(port, "127.0.0.1"), "listening").then(Boolean, () => false);
  if (!isFree) return freePort();
  await once(server.close(), "close");
  return port;
}
