import type { Environment } from "@tercet/base";
import * as z from "zod";

export const VARIABLE_REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g;

/** Text in which `${NAME}` and `${NAME:-fallback}` are replaced from the environment. */
export function textWithVariables(env: Environment) {
  return z.string().transform((text, context) =>
    text.replace(VARIABLE_REFERENCE, (_match, name: string, fallback: string | undefined) => {
      if (fallback?.includes("${"))
        context.addIssue(`has a variable within the fallback of ${name}; a fallback is plain text`);
      const set = Object.hasOwn(env, name) ? env[name] : undefined;
      const value = fallback === undefined ? set : set || fallback;
      if (value === undefined) context.addIssue(`needs the environment variable ${name}; set it`);
      return value ?? "";
    }),
  );
}

export const HttpAddress = z.url({
  protocol: /^https?$/,
  error: "must be an http or https address",
  abort: true,
});
