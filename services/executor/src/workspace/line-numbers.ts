import type { Redactor } from "@tercet/config";

/** Unlike a tab or a colon, an arrow cannot be taken for indentation or for the first column of a table. */
const LINE_NUMBER = /^ *(\d+)→/;

export const numberLines = (lines: string[], firstNumber: number) =>
  lines.map((line, index) => `${firstNumber + index}→${line}`).join("");

export const withoutLineNumber = (line: string) => line.replace(LINE_NUMBER, "");

export const hasLineNumber = (line: string) => LINE_NUMBER.test(line);

/**
 * A secret that spans lines is not recognised once its lines have numbers or a diff's signs, so it is redacted first. Each
 * of its lines gets a placeholder, so that the later lines keep their numbers.
 */
export function redactKeepingLines(text: string, redactor: Redactor): string {
  if (!redactor.hasSecrets) return text;
  const bytes = Buffer.from(text);
  const spanningSecrets = redactor
    .locate(bytes)
    .map(({ start, end }) => bytes.toString("utf8", start, end))
    .filter((secret) => secret.includes("\n"))
    .sort((a, b) => b.length - a.length);
  let rest = text;
  for (const secret of spanningSecrets)
    rest = rest.replaceAll(secret, () => secret.replace(/[^\r\n]+/g, () => redactor.text(secret)));
  return redactor.text(rest);
}
