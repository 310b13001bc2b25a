import { readFileSync } from "node:fs";
import { join } from "node:path";
import { migrate } from "@tercet/bus/admin";
import { connect, nkeyAuthenticator } from "nats";
import { ensureKeys, writeServerConfig } from "../../apps/cli/src/commands/operations/key-folder.ts";
import { folderWith } from "./files.ts";

/** What `tercet keys` makes, with the client `tester`, and a server config that includes it. */
export function makeKeys({ namespace = "tercet", serverConfig = "", triggers = [] } = {}) {
  const folder = folderWith({ "nats.conf": `include ./nats/accounts.conf\n${serverConfig}` });
  const keys = ensureKeys(folder, { clients: ["tester"], submitters: ["app", "rival"] });
  const { server: accounts } = writeServerConfig(folder, keys, namespace, triggers);
  const envOf = (name) => ({ NATS_NKEY: keys.find((key) => key.name === name).path });
  return { accounts, args: ["--config", join(folder, "nats.conf")], envOf };
}

export async function migrateAll(env) {
  for await (const _ of migrate(env));
}

/** A NATS client that knows nothing of Tercet. */
export function connectPlainly({ NATS_URL, NATS_NKEY }) {
  return connect({
    servers: NATS_URL.split(","),
    authenticator: NATS_NKEY && nkeyAuthenticator(Buffer.from(readFileSync(NATS_NKEY, "utf8").trim())),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 100,
  });
}
