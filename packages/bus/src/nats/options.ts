import { readFileSync } from "node:fs";
import { type Environment, InputError, messageOf } from "@tercet/base";
import { dataDirOf, decodeSavedFile, localStackSecretPaths } from "@tercet/config";
import { type ConnectionOptions, credsAuthenticator, nkeyAuthenticator, nkeys } from "nats";

const CREDENTIALS = ["NATS_CREDS", "NATS_NKEY", "NATS_USER", "NATS_PASSWORD", "NATS_TOKEN"];
const LOOPBACK_URL = /^(nats:\/\/)?(localhost|127\.0\.0\.1)(:(?<port>\d+))?\/?$/;
const DEFAULT_PORT = 4222;

/** Reads the variables that NATS's own tools read. The servers it gives hold no credentials. */
export function loadConnectionOptions(given: Environment): ConnectionOptions & { servers: string[] } {
  const env = loadLocalStackKey(given);
  if (!env.NATS_URL)
    throw new InputError(
      "NATS_URL is not set. Set it to the bus's address, which tercet up prints for a local stack.",
    );
  const urls = env.NATS_URL.split(",").map(parseUrl);
  const user = decodeURIComponent(urls[0]?.username ?? "");
  const pass = decodeURIComponent(urls[0]?.password ?? "");
  const file = (variable: string) => readNamedFile(variable, env[variable]);
  const [creds, seed, ca, cert, key] = ["NATS_CREDS", "NATS_NKEY", "NATS_CA", "NATS_CERT", "NATS_KEY"].map(
    file,
  );
  const wantsTls = ca || cert || urls.some((url) => url.protocol === "tls:");
  return {
    servers: urls.map((url) => url.host),
    user: env.NATS_USER || (pass ? user : undefined),
    pass: env.NATS_PASSWORD || pass || undefined,
    // A URL with a user and no password carries a token.
    token: env.NATS_TOKEN || (user && !pass ? user : undefined),
    ...(creds && { authenticator: credsAuthenticator(Buffer.from(creds)) }),
    ...(seed && { authenticator: nkeyAuthenticator(seedIn(seed)) }),
    ...(wantsTls && { tls: { ca, cert, key } }),
  };
}

/** The data folder's key goes to that folder's running server and to no other, and never in place of the user's own. */
function loadLocalStackKey(env: Environment): Environment {
  const loopback = LOOPBACK_URL.exec(env.NATS_URL?.trim() ?? "");
  if (!loopback || CREDENTIALS.some((name) => env[name])) return env;
  const { busAddress, busSeed } = localStackSecretPaths(dataDirOf(env));
  const address = `127.0.0.1:${loopback.groups?.port ?? DEFAULT_PORT}`;
  try {
    // The address is given as 127.0.0.1, because localhost may also mean ::1, where another program could be
    // listening.
    return readFileSync(busAddress, "utf8") === address
      ? { ...env, NATS_URL: address, NATS_NKEY: busSeed }
      : env;
  } catch {
    // No stack of this user's is up in that folder.
    return env;
  }
}

function seedIn(text: string): Uint8Array {
  const seed = Buffer.from(/^\s*(SU[A-Z2-7]{56})\s*$/m.exec(text)?.[1] ?? "");
  try {
    nkeys.fromSeed(seed);
    return seed;
  } catch {
    throw new InputError(
      "NATS_NKEY must name a file that holds a user's seed, which starts with SU. To make some: tercet keys",
    );
  }
}

function parseUrl(text: string): URL {
  const address = text.includes("://") ? text.trim() : `nats://${text.trim()}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.hostname && ["nats:", "tls:"].includes(url.protocol)) return url;
  throw new InputError("NATS_URL must be one or more addresses such as nats://host:4222, joined by commas.");
}

function readNamedFile(variable: string, path: string | undefined): string | undefined {
  try {
    return path ? decodeSavedFile(readFileSync(path), path) : undefined;
  } catch (error) {
    throw new InputError(`${variable} must name a readable file: ${messageOf(error)}`);
  }
}
