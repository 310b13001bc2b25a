import { join } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith, readLines } from "./files.ts";
import { startTercet } from "./processes.ts";
import { ledgerServer } from "./stack.ts";

/** A user's folder with a config and these goal files, and no NATS_URL or key. */
export function project(files = {}, env = {}) {
  const ledger = join(folderWith(), "ledger.jsonl");
  const cwd = folderWith({ "tercet.yaml": { mcpServers: { ledger: ledgerServer(ledger) } }, ...files });
  const start = (...args) => {
    const running = startTercet(args, { cwd, env: { TERCET_LEASE_MS: "2000", TERCET_PORT: "0", ...env } });
    onTestFinished(() => running.stop());
    return running;
  };
  return {
    cwd,
    start,
    cli: (...args) => start(...args).done,
    keys: () => readLines(ledger).map(({ key }) => key),
  };
}
