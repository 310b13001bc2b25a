import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "@tercet/base";
import {
  accountsFor,
  type Identity,
  type KeyHolder,
  newSeed,
  publicKeyOf,
  type TriggerConsumer,
  triggersWithRightsIn,
} from "@tercet/bus/admin";
import { readTextFile } from "@tercet/config";
import { Name, Service } from "@tercet/contracts";

type KeyFile = KeyHolder & { path: string; isNew: boolean };

const FIXED_IDENTITIES = (["admin", ...Service.options, "gateway"] as const).map((kind) => ({
  kind,
  name: kind,
}));

const SERVER_FILE_HEADING = `# Written by "tercet keys", which overwrites it. Include it at the top level of the server's config.
# The key is in capitals on purpose. nats-server reads it as well as an "accounts" block of yours, whereas of two blocks
# with the same spelling it silently keeps only the last.
`;

const ENTRIES_FILE_HEADING = `# Written by "tercet keys", which overwrites it. Include it inside your own "accounts" block, in place of accounts.conf.
`;

interface RequestedNames {
  clients: string[];
  submitters: string[];
}

/**
 * Each kind of identity has its seeds in a folder of its own, so that a container can be given only that
 * folder.
 */
const seedPathOf = (folder: string, { kind, name }: Identity) =>
  join(folder, kind === "client" || kind === "submitter" ? `${kind}s` : kind, `${name}.nk`);

/** Keeps every seed that the folder has, and creates the seeds that are missing. */
export function ensureKeys(folder: string, requestedNames: RequestedNames): KeyFile[] {
  const isFirstTime = !FIXED_IDENTITIES.some((identity) => existsSync(seedPathOf(folder, identity)));
  const listIdentities = (kind: "client" | "submitter", names: string[], defaultName: string): Identity[] => {
    const allNames = [
      ...listKeyNames(join(folder, `${kind}s`)),
      ...(names.length === 0 && isFirstTime ? [defaultName] : names),
    ];
    return [...new Set(allNames)].sort().map((name) => ({ kind, name }));
  };
  const identities = [
    ...FIXED_IDENTITIES,
    ...listIdentities("client", requestedNames.clients, "operator"),
    ...listIdentities("submitter", requestedNames.submitters, "app"),
  ];
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, ".gitignore"), "*\n");
  return identities.map((identity) => ensureKey(identity, seedPathOf(folder, identity)));
}

function listKeyNames(folder: string): string[] {
  const names = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => file.endsWith(".nk"))
    .map((file) => basename(file, ".nk"));
  const invalidName = names.find((name) => !Name.safeParse(name).success);
  if (invalidName !== undefined)
    throw new InputError(`${join(folder, invalidName)}.nk must be named with letters, digits, - and _ only.`);
  return names;
}

function ensureKey(identity: Identity, path: string): KeyFile {
  const isNew = !existsSync(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (isNew) writeFileSync(path, `${newSeed()}\n`, { mode: 0o600, flag: "wx" });
  const seed = readTextFile(path).trim();
  try {
    return { ...identity, path, isNew, publicKey: publicKeyOf(seed) };
  } catch {
    throw new InputError(`${path} does not hold a seed. Restore it, or remove it to have a new one made.`);
  }
}

/** Creates the file for `TERCET_TOKENS`. An existing file belongs to the operator, and is left as it is. */
export function ensureTokens(folder: string): { path: string; isNew: boolean } {
  const path = join(folder, "gateway", "tokens.yaml");
  const isNew = !existsSync(path);
  const text = `# Who may use the gateway. A role is read, submit, answer or admin.
operator: { role: answer, token: "${randomBytes(24).toString("hex")}" }
`;
  if (isNew) writeFileSync(path, text, { mode: 0o600, flag: "wx" });
  return { path, isNew };
}

const serverFileIn = (folder: string) => join(folder, "nats", "accounts.conf");

export function listTriggersWithRights(folder: string, namespace: string): string[] {
  const path = serverFileIn(folder);
  return existsSync(path) ? triggersWithRightsIn(readTextFile(path), namespace) : [];
}

/**
 * Writes the accounts three times: as a config file for nats-server, as entries for an `accounts` block that the server
 * already has, and as values for its Helm chart. No file holds a secret. Returns the paths.
 */
export function writeServerConfig(
  folder: string,
  keys: KeyFile[],
  namespace: string,
  triggers: TriggerConsumer[] = [],
) {
  const duplicateKey = keys.find((key) =>
    keys.some((other) => other !== key && other.publicKey === key.publicKey),
  );
  if (duplicateKey)
    throw new InputError(
      `${duplicateKey.path} is a copy of another key. Remove one of the two to have a new one made.`,
    );
  const accounts = accountsFor(keys, namespace, triggers);
  const paths = {
    server: serverFileIn(folder),
    entries: join(folder, "nats", "account-entries.conf"),
    helm: join(folder, "nats", "helm-values.json"),
  };
  mkdirSync(dirname(paths.server), { recursive: true });
  const entries = Object.entries(accounts).map(
    ([name, account]) => `"${name}": ${JSON.stringify(account, null, 2)}\n`,
  );
  writeFileSync(paths.server, `${SERVER_FILE_HEADING}ACCOUNTS: ${JSON.stringify(accounts, null, 2)}\n`);
  writeFileSync(paths.entries, `${ENTRIES_FILE_HEADING}${entries.join("")}`);
  writeFileSync(paths.helm, `${JSON.stringify({ config: { merge: { accounts } } }, null, 2)}\n`);
  return paths;
}
