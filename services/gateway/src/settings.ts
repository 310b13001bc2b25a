import type { Environment } from "@tercet/bus";
import { check, InputError, messageOf, Name, orThrow, readEnvironment, wholeNumber } from "@tercet/contracts";
import { HttpAddress, parseStructured, readTextFile } from "@tercet/runtime";
import * as z from "zod";

export const DEFAULT_PORT = 7333;
const MIN_TOKEN_LENGTH = 24;

/** Each may do all that those before it may. */
export const Access = z.enum(["read", "submit", "answer"]);
export type Access = z.infer<typeof Access>;

const Token = z.strictObject({
  role: Access,
  token: z
    .string()
    .min(MIN_TOKEN_LENGTH, `must have at least ${MIN_TOKEN_LENGTH} characters; try: openssl rand -hex 24`)
    .regex(/^[!-~]*$/, "must be ASCII with no spaces, to fit in a header"),
});

const Tokens = z
  .record(Name, Token)
  .refine(
    (tokens) => Object.keys(tokens).length > 0,
    "needs a token, such as desk: { role: answer, token: ... }",
  )
  .refine(
    (tokens) => new Set(Object.values(tokens).map(({ token }) => token)).size === Object.keys(tokens).length,
    "gives two names the same token, so the log could not tell who answered",
  );
export type Tokens = z.infer<typeof Tokens>;

const Origin = z
  .string()
  .trim()
  .pipe(HttpAddress)
  .refine(
    (url) => new URL(url).href === `${new URL(url).origin}/`,
    "must have no path, such as https://tercet.example.com",
  );

const Variables = z.object({
  TERCET_HOST: z.string().default("127.0.0.1"),
  TERCET_PORT: wholeNumber(0, 65_535).optional(),
  TERCET_TOKENS: z.string().optional(),
  TERCET_URLS: z
    .string()
    .transform((list) => list.split(","))
    .pipe(z.array(Origin))
    .default([]),
});

export interface GatewaySettings {
  host: string;
  port: number | undefined;
  /** Where people reach it, other than on loopback. */
  urls: URL[];
  /** Those of `TERCET_TOKENS`, by name. */
  tokens: Tokens | undefined;
}

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

export function gatewaySettingsFrom(env: Environment): GatewaySettings {
  const {
    TERCET_HOST: host,
    TERCET_PORT: port,
    TERCET_TOKENS: path,
    TERCET_URLS,
  } = readEnvironment(Variables, env);
  const urls = TERCET_URLS.map((url) => new URL(url));
  const exposed = [host, ...urls.map(({ hostname }) => hostname)].find((name) => !isLoopback(name));
  if (exposed && !path) {
    throw new InputError(
      `The gateway can approve calls, so it will not serve ${exposed} without tokens of your own. Name a file of them in TERCET_TOKENS. "tercet keys" writes one.`,
    );
  }
  return { host, port, urls, tokens: path ? readTokens(path) : undefined };
}

function readTokens(path: string): Tokens {
  const { text } = readTextFile(path);
  try {
    return orThrow(check(Tokens, parseStructured(text, path) ?? {}), path);
  } catch (error) {
    // An error may quote the file, whole or in part, and it ends up in logs.
    const [first = "", ...rest] = messageOf(error).split("\n");
    const problems = rest
      .filter((line) => /^- .* (must|is|has|needs|gives) /.test(line))
      .map((line) => line.replace(/, not .*/, ""));
    const hidden = [first, ...problems]
      .join("\n")
      .replace(/[^\s"',.:{}…]{20,}/g, (word) => (text.includes(word) ? "…" : word));
    throw error instanceof InputError ? new InputError(hidden) : error;
  }
}
