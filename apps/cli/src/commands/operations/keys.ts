import { check, escapeControlCharacters, InputError, messageOf, valueOrThrow } from "@tercet/base";
import { topologyFrom } from "@tercet/bus";
import { loadConfig, parseTriggers } from "@tercet/config";
import { Name } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { print, printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { alignColumns } from "../../terminal/style.ts";
import { ensureKeys, ensureTokens, listTriggersWithRights, writeServerConfig } from "./key-folder.ts";

interface KeysOptions {
  out: string;
  client?: string[];
  submitter?: string[];
  json?: boolean;
}

export async function main({
  out,
  client: clients = [],
  submitter: submitters = [],
  json,
}: KeysOptions): Promise<number> {
  for (const name of [...clients, ...submitters]) valueOrThrow(check(Name, name, [name]), "A name");
  const { namespace } = topologyFrom(process.env);
  // A trigger with a connection reads its stream as a user of another account.
  const triggers = [...parseTriggers(loadConfig(process.env))].flatMap(([name, { stream, connection }]) =>
    connection ? [] : [{ name, stream }],
  );
  const droppedTriggers = explainFileErrors(out, () => listTriggersWithRights(out, namespace)).filter(
    (earlier) => !triggers.some(({ name }) => name === earlier),
  );
  const { keys, tokens, config } = explainFileErrors(out, () => {
    const keys = ensureKeys(out, { clients, submitters });
    return { keys, tokens: ensureTokens(out), config: writeServerConfig(out, keys, namespace, triggers) };
  });

  if (droppedTriggers.length > 0)
    printWarning(
      `The orchestrator loses its rights for these triggers, which the config here does not have: ${droppedTriggers.join(", ")}. If they are still in use, run this again with the services' config.`,
    );
  if (json) {
    const identities = keys.map(({ kind, name, path, publicKey }) => ({
      kind,
      name,
      seed_file: path,
      public_key: publicKey,
    }));
    printJson({
      identities,
      tokens_file: tokens.path,
      server_config: config.server,
      account_entries: config.entries,
      helm_values: config.helm,
    });
    return EXIT.ok;
  }
  print(
    escapeControlCharacters(
      alignColumns(
        [...keys, { kind: "tokens", ...tokens }].map(({ kind, path, isNew }) => [
          kind,
          path,
          isNew ? "new" : "kept",
        ]),
      ).join("\n"),
    ),
  );
  printNotice(
    escapeControlCharacters(`
Include ${config.server} in nats-server's config, and restart or reload it.
If that config has an accounts block, include ${config.entries} inside the block instead.
If the server already has clients that are in no account, move them into one first, or they lose their access or their streams.
Give each process its own key in NATS_NKEY, and the gateway its tokens in TERCET_TOKENS. With the admin's, run: tercet migrate`),
  );
  return EXIT.ok;
}

function explainFileErrors<T>(folder: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Error && "syscall" in error)
      throw new InputError(`Cannot keep keys in ${folder}: ${messageOf(error)}`);
    throw error;
  }
}
