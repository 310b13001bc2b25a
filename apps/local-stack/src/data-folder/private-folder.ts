import { randomBytes, randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { InputError, messageOf } from "@tercet/base";
import { newSeed, publicKeyOf } from "@tercet/bus/admin";
import { localStackSecretPaths, readTextFile } from "@tercet/config";

const OWNER_ONLY = { folder: 0o700, file: 0o600 };
const OWN_FOLDERS = ["jetstream", "retention", "stack-secrets", "unfinished"];
const OWN_FILE = /^(services\.log|keeper-\d+\.lock)$/;
const STICKY_BIT = 0o1000;

/**
 * Makes the data folder private, creates the bus's key if there is none, and writes a server config that
 * admits only that key.
 */
export function writeBusKeyAndConfig(dataDir: string, { keepsData }: { keepsData: boolean }): void {
  const { busSeed, gatewayToken, serverConfig } = localStackSecretPaths(dataDir);
  withPrivateFolder(dataDir, () => {
    const seed = ensureSecret(busSeed, newSeed);
    // The token is created before any service starts, so that every service knows to hide it as a secret.
    ensureSecret(gatewayToken, newToken);
    const config = {
      // A user that is in no account belongs to the global account, which holds a data folder's streams.
      authorization: { users: [{ nkey: publicKeyIn(busSeed, seed) }] },
      ...(keepsData && { jetstream: { sync_interval: "always" } }),
    };
    writeAtomically(serverConfig, JSON.stringify(config, null, 2), renameSync);
  });
}

/**
 * Returns the token for a gateway that is given no `TERCET_TOKENS`, and creates the token if there is none.
 */
export function ensureGatewayToken(dataDir: string): string {
  const path = localStackSecretPaths(dataDir).gatewayToken;
  const token = withPrivateFolder(dataDir, () => ensureSecret(path, newToken));
  if (/^[\w-]{24,}$/.test(token)) return token;
  throw new InputError(`${path} does not hold a token. Remove it to have a new one made.`);
}

/**
 * While a gateway is down, anyone may listen on its port, and an open console would send them the token. So
 * each start replaces the token.
 */
export function renewGatewayToken(dataDir: string): void {
  withPrivateFolder(dataDir, () =>
    writeAtomically(localStackSecretPaths(dataDir).gatewayToken, newToken(), renameSync),
  );
}

const newToken = () => randomBytes(24).toString("hex");

function publicKeyIn(path: string, seed: string): string {
  try {
    return publicKeyOf(seed);
  } catch {
    throw new InputError(
      `${path} does not hold a seed. Remove it to have a new one made: the runs are kept.`,
    );
  }
}

function withPrivateFolder<T>(dataDir: string, action: () => T): T {
  try {
    ensurePrivateFolder(dataDir);
    return action();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `Cannot make the private data folder ${dataDir} (${messageOf(error)}). Set TERCET_DATA_DIR to another.`,
    );
  }
}

/**
 * `TERCET_DATA_DIR` may name a folder that has other uses, such as /tmp. In such a folder, only Tercet's own
 * entries are made private.
 */
function ensurePrivateFolder(dataDir: string): void {
  if (mkdirSync(dataDir, { recursive: true, mode: OWNER_ONLY.folder })) writeGitignore(dataDir);
  const names = readdirSync(dataDir);
  const isOwn = (name: string) => name === ".gitignore" || OWN_FOLDERS.includes(name) || OWN_FILE.test(name);
  const { uid, mode } = statSync(dataDir);
  const hasNoOtherUse = basename(dataDir) === ".tercet" || (names.every(isOwn) && !(mode & STICKY_BIT));
  if (hasNoOtherUse && uid === process.getuid?.()) chmodSync(dataDir, OWNER_ONLY.folder);

  for (const path of OWN_FOLDERS.map((name) => join(dataDir, name))) {
    mkdirSync(path, { recursive: true, mode: OWNER_ONLY.folder });
    if (lstatSync(path).uid !== process.getuid?.()) throw new Error(`${path} belongs to another user`);
    chmodSync(path, OWNER_ONLY.folder);
  }
  if (names.includes("services.log")) chmodSync(join(dataDir, "services.log"), OWNER_ONLY.file);
  writeGitignore(localStackSecretPaths(dataDir).folder);
}

/** The file keeps the folder out of git, and also out of an uploaded workspace. */
function writeGitignore(folder: string): void {
  const path = join(folder, ".gitignore");
  if (!existsSync(path)) writeFileSync(path, "*\n", { mode: OWNER_ONLY.file });
}

/**
 * When several commands start together, one command creates the secret, and all of them read that same
 * secret.
 */
function ensureSecret(path: string, generate: () => string): string {
  try {
    if (!existsSync(path)) writeAtomically(path, generate(), linkSync);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
  chmodSync(path, OWNER_ONLY.file);
  return readTextFile(path).trim();
}

/**
 * No reader sees a part of the file, even after a power cut. For `putInPlace`, `linkSync` fails if the file
 * exists, and `renameSync` replaces the file.
 */
export function writeAtomically(
  path: string,
  text: string,
  putInPlace: (draftPath: string, path: string) => void,
): void {
  const draftPath = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draftPath, `${text}\n`, { mode: OWNER_ONLY.file, flush: true });
    putInPlace(draftPath, path);
  } finally {
    rmSync(draftPath, { force: true });
  }
}
