import { type Migration, migrate } from "@tercet/bus/admin";
import { dataDirOf } from "@tercet/bus/server";
import { attach } from "@tercet/local-stack";
import { loadConfig, termsIn } from "@tercet/runtime";
import { specialistsIn, specialistsNamed } from "../../input/specialist-flag.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { print, printJson, tell } from "../../terminal/output.ts";

export async function main({
  json,
  specialist = [],
}: {
  json?: boolean;
  specialist?: string[];
}): Promise<number> {
  const specialists = [
    ...specialistsNamed(specialist),
    ...specialistsIn(termsIn(loadConfig(process.env)).blueprints),
  ];
  const local = process.env.NATS_URL
    ? undefined
    : await attach(dataDirOf(process.env), { stopping: new AbortController() });
  const migrations: Migration[] = [];
  try {
    for await (const migration of migrate(local?.env ?? process.env, specialists)) {
      migrations.push(migration);
      const { action, kind, name, fields } = migration;
      if (!json && action !== "unchanged")
        print(`${action} ${kind} ${name}${fields.length > 0 ? `: ${fields.join(", ")}` : ""}`);
    }
  } finally {
    await local?.leave();
  }
  if (json) printJson(migrations);
  else tell("The streams and consumers are up to date.");
  return EXIT.ok;
}
