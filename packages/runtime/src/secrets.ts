import type { Environment } from "@tercet/bus";
import { isJsonObject, type Json, type JsonObject } from "@tercet/contracts";
import { expanded, VARIABLE } from "./expansion.ts";

const SECRET_NAME =
  /(key|token|secret|pass(word|wd|phrase)?|credentials?|auth(orization)?|cookie|signature|dsn)s?$/i;
const PATH = /^(~|\.{0,2})\/[\w .@/-]*$/;
const OWN_CREDENTIALS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "NATS_PASSWORD", "NATS_TOKEN"];

/** Hiding anything shorter would garble ordinary results. What is only taken for a secret must be longer. */
const SHORTEST = { named: 4, guessed: 12 };

/** The values in `mcpServers` that must never be shown, and the service's own credentials. */
export function secretsIn(servers: JsonObject, env: Environment): Map<string, string> {
  const secrets = new Map<string, string>();
  const keep = (name: string, value: string | undefined, shortest = SHORTEST.named) => {
    if (value && value.trim().length >= shortest && !PATH.test(value)) secrets.set(value.trim(), name);
  };

  function examine(
    name: string,
    written: Json | undefined,
    { hidesVariables }: { hidesVariables: boolean },
  ): void {
    if (typeof written !== "string") return;
    const value = expanded(env).safeParse(written).data ?? "";
    if (SECRET_NAME.test(name)) keep(name, value.replace(/^(Bearer|Basic|Token) /i, ""));
    for (const [, variable = ""] of written.matchAll(VARIABLE)) {
      if (SECRET_NAME.test(variable)) keep(variable, env[variable]);
      else if (hidesVariables) keep(variable, env[variable], SHORTEST.guessed);
    }
    if (!URL.canParse(value)) return;
    const { password, searchParams } = new URL(value);
    for (const form of [password, ...new URLSearchParams(`p=${password}`).values()]) keep("password", form);
    for (const [parameter, given] of searchParams) if (SECRET_NAME.test(parameter)) keep(parameter, given);
  }

  for (const server of Object.values(servers).filter(isJsonObject)) {
    for (const table of [server.env, server.headers].filter(isJsonObject)) {
      for (const [name, written] of Object.entries(table)) examine(name, written, { hidesVariables: true });
    }
    examine("url", server.url, { hidesVariables: true });
    const args = (Array.isArray(server.args) ? server.args : []).map(String);
    for (const [index, arg] of args.entries()) {
      const [, flag = args[index - 1] ?? "", written = arg] = /^(--?[\w-]+)=(.*)$/s.exec(arg) ?? [];
      examine(flag.startsWith("-") && !written.startsWith("--") ? flag : "argument", written, {
        hidesVariables: false,
      });
    }
  }
  for (const name of OWN_CREDENTIALS) keep(name, env[name], SHORTEST.guessed);
  return secrets;
}
