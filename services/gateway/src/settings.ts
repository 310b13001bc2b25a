import {
  type Environment,
  InputError,
  isLoopbackName,
  parseEnvironment,
  wholeNumberText,
} from "@tercet/base";
import { HttpAddress } from "@tercet/config";
import * as z from "zod";
import { readTokens, type Tokens } from "./access/tokens.ts";

export const DEFAULT_PORT = 7333;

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
  TERCET_PORT: wholeNumberText(0, 65_535).optional(),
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
  /** The addresses at which people reach the gateway, other than loopback. */
  urls: URL[];
  /** The tokens in the file that `TERCET_TOKENS` names, by name. */
  tokens: Tokens | undefined;
}

export function readGatewaySettings(env: Environment): GatewaySettings {
  const {
    TERCET_HOST: host,
    TERCET_PORT: port,
    TERCET_TOKENS: tokensPath,
    TERCET_URLS,
  } = parseEnvironment(Variables, env);
  const urls = TERCET_URLS.map((url) => new URL(url));
  const publicHost = [host, ...urls.map(({ hostname }) => hostname)].find((name) => !isLoopbackName(name));
  if (publicHost && !tokensPath) {
    throw new InputError(
      `The gateway can approve calls, so it will not serve ${publicHost} without tokens of your own. Name a file of them in TERCET_TOKENS. "tercet keys" writes one.`,
    );
  }
  return { host, port, urls, tokens: tokensPath ? readTokens(tokensPath) : undefined };
}
