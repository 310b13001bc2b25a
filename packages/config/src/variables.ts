import { homedir } from "node:os";
import { type Environment, excerpt } from "@tercet/base";
import * as z from "zod";

/** `${NAME}` and `${NAME:-fallback}`. Editors write `${env:NAME}`. */
export const VARIABLE_REFERENCE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** It stands for a dollar sign, so that a text can hold `${` itself. */
const DOLLAR = `\${$}`;
/** One that is never closed may be part of a password, so only its start is matched and quoted. */
const OTHER_REFERENCE = /\$\{(?:[^{}]{0,200}\}|\{[^{}]{0,200}\}\}|(?=[\w{]))/;
const ANY_REFERENCE = new RegExp(`${VARIABLE_REFERENCE.source}|${OTHER_REFERENCE.source}`, "g");

/** Text in which variables are replaced from the environment. Any other `${…}` is refused, and never sent as it is. */
export function textWithVariables(env: Environment) {
  return z.string().transform((text, context) =>
    text.replace(ANY_REFERENCE, (written, name: string | undefined, fallback: string | undefined) => {
      if (written === DOLLAR) return "$";
      if (name === undefined) {
        const shown = written.endsWith("}") ? excerpt(written, 80) : `an unclosed ${written}`;
        context.addIssue(
          `has ${shown}, which is no variable that Tercet can fill in; write \${NAME} for an environment variable, or ${DOLLAR} for a plain $`,
        );
        return "";
      }
      if (fallback?.includes("${"))
        context.addIssue(`has a variable within the fallback of ${name}; a fallback is plain text`);
      const set = Object.hasOwn(env, name) ? env[name] : undefined;
      const value = fallback === undefined ? set : set || fallback;
      if (value === undefined) context.addIssue(`needs the environment variable ${name}; set it`);
      return value ?? "";
    }),
  );
}

/** How to write this text so that `textWithVariables` gives it back unchanged. */
export const escapeVariables = (text: string) => text.replaceAll("${", () => `${DOLLAR}{`);

/** Splits a command line at its spaces, apart from those inside a variable. */
export const wordsOf = (line: string): string[] => line.match(/(?:\$\{[^}]*\}|[^ ])+/g) ?? [];

export const homeOf = (env: Environment) => env.HOME || homedir();

export const expandHome = (path: string, env: Environment) => path.replace(/^~(?=\/|$)/, () => homeOf(env));

/** Checked in the config, because the error from `fetch` names neither the header nor the cause. */
export const HeaderValue = z
  .string()
  .trim()
  .regex(/^[\t -~\xa0-\xff]*$/, "has a line break, or a character such as … or ’ that a header cannot carry");

export const HttpAddress = z.url({
  protocol: /^https?$/,
  error: "must be an http or https address",
  abort: true,
});
