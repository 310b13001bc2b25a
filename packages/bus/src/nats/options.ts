import { readFileSync } from "node:fs";
import { InputError, messageOf, Name, readEnvironment, wholeNumber } from "@tercet/contracts";
import { type ConnectionOptions, credsAuthenticator, nkeyAuthenticator } from "nats";
import * as z from "zod";
import type { Topology } from "./topology.ts";

export type Environment = Record<string, string | undefined>;

const TopologySettings = z.object({
  TERCET_NAMESPACE: Name.default("tercet"),
  TERCET_REPLICAS: wholeNumber(1, 5).default(1),
  TERCET_LEASE_MS: wholeNumber(100).default(15_000),
});

export function topologyFrom(env: Environment): Topology {
  const settings = readEnvironment(TopologySettings, env);
  return {
    namespace: settings.TERCET_NAMESPACE,
    replicas: settings.TERCET_REPLICAS,
    leaseMs: settings.TERCET_LEASE_MS,
  };
}

/** Reads the variables that NATS's own tools read. The servers it gives hold no credentials. */
export function connectionFrom(env: Environment): ConnectionOptions & { servers: string[] } {
  const urls = (env.NATS_URL ?? "").split(",").map(parseUrl);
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
    ...(seed && { authenticator: nkeyAuthenticator(Buffer.from(seed.trim())) }),
    ...(wantsTls && { tls: { ca, cert, key } }),
  };
}

function parseUrl(text: string): URL {
  const address = text.includes("://") ? text.trim() : `nats://${text.trim()}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.hostname && ["nats:", "tls:"].includes(url.protocol)) return url;
  throw new InputError("NATS_URL must be one or more addresses such as nats://host:4222, joined by commas.");
}

function readNamedFile(variable: string, path: string | undefined): string | undefined {
  try {
    return path ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    throw new InputError(`${variable} must name a readable file: ${messageOf(error)}`);
  }
}
