import { type Migration, migrate } from "@tercet/bus/admin";
import { dataDirOf, loadAdmissionPolicy, loadConfig } from "@tercet/config";
import { attachToLocalBus, specialistsInBlueprints } from "@tercet/local-stack";
import { parseSpecialistNames } from "../../input/specialist-flag.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { print, printer, printJson, printNotice } from "../../terminal/output.ts";

export async function main({
  json,
  specialist = [],
}: {
  json?: boolean;
  specialist?: string[];
}): Promise<number> {
  const specialists = [
    ...parseSpecialistNames(specialist),
    ...specialistsInBlueprints(loadAdmissionPolicy(loadConfig(process.env)).blueprints),
  ];
  const localBus = process.env.NATS_URL
    ? undefined
    : await attachToLocalBus(dataDirOf(process.env), { stopController: new AbortController(), printer });
  const migrations: Migration[] = [];
  try {
    for await (const migration of migrate(localBus?.env ?? process.env, specialists)) {
      migrations.push(migration);
      const { action, kind, name, fields } = migration;
      if (!json && action !== "unchanged")
        print(`${action} ${kind} ${name}${fields.length > 0 ? `: ${fields.join(", ")}` : ""}`);
    }
  } finally {
    await localBus?.detach();
  }
  if (json) printJson(migrations);
  else printNotice("The streams and consumers are up to date.");
  return EXIT.ok;
}
