import { type Migration, migrate } from "@tercet/bus/admin";
import { EXIT } from "../exit-codes.ts";
import { attach, dataDirOf } from "../local/attach.ts";
import { print, printJson, tell } from "../terminal/output.ts";

export async function main({ json }: { json?: boolean }): Promise<number> {
  const local = process.env.NATS_URL
    ? undefined
    : await attach(dataDirOf(process.env), { stopping: new AbortController() });
  const migrations: Migration[] = [];
  try {
    for await (const migration of migrate(local?.env ?? process.env)) {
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
