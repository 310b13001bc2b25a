import { check, InputError, messageOf, valueOrThrow } from "@tercet/base";
import { parseStructured, readTextFile } from "@tercet/config";
import { Name } from "@tercet/contracts";
import * as z from "zod";

const MIN_TOKEN_LENGTH = 24;

/** Each role may do everything that the roles before it may do. */
export const TokenRole = z.enum(["read", "submit", "answer", "admin"]);
export type TokenRole = z.infer<typeof TokenRole>;

const Token = z.strictObject({
  role: TokenRole,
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

export function readTokens(path: string): Tokens {
  const text = readTextFile(path);
  try {
    return valueOrThrow(check(Tokens, parseStructured(text, path) ?? {}), path);
  } catch (error) {
    // A parser's error may quote the file, and errors end up in logs. So whatever could be a token is removed.
    const [heading = "", ...otherLines] = messageOf(error).split("\n");
    const problems = otherLines
      .filter((line) => /^- .* (must|is|has|needs|gives) /.test(line))
      .map((line) => line.replace(/, not .*/, ""));
    const redactedMessage = [heading, ...problems]
      .join("\n")
      .replace(/[^\s"',.:{}…]{20,}/g, (word) => (text.includes(word) ? "…" : word));
    throw error instanceof InputError ? new InputError(redactedMessage) : error;
  }
}
