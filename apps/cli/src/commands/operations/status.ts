import { countWithNoun, InputError } from "@tercet/base";
import { DEFAULT_SPECIALIST } from "@tercet/contracts";
import { describeMissingExecutor } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printWarning } from "../../terminal/output.ts";
import { alignColumns, paintFor } from "../../terminal/style.ts";

export async function main({ json }: { json?: boolean }): Promise<number> {
  if (probeNothingHasRun(process.env))
    throw new InputError("No stack is up here. Start one with tercet up, or set NATS_URL.");
  const status = await Session.use(({ client }) => client.status());
  if (json) {
    printJson(status);
    return EXIT.ok;
  }
  const roles = Object.entries(status.roles);
  const specialists = Object.entries(status.specialists);
  const hasNamedSpecialists = specialists.some(([name]) => name !== DEFAULT_SPECIALIST);
  const specialistRows = hasNamedSpecialists
    ? specialists.map(([name, figures]) => [`  ${name}`, figures] as const)
    : [];
  const rows = roles
    .flatMap((row) => (row[0] === "executor" ? [row, ...specialistRows] : [row]))
    .map(([role, { workers, slots, in_hand, queued }]) => [
      role,
      ...[workers, slots, in_hand, queued].map(String),
    ]);
  const [titles = "", ...lines] = alignColumns(
    [["ROLE", "WORKERS", "SLOTS", "IN HAND", "QUEUED"], ...rows],
    [1, 2, 3, 4],
  );
  const pendingCounts = [
    ...(status.queued_runs > 0 ? [countWithNoun(status.queued_runs, "queued run")] : []),
    countWithNoun(status.open_requests, "open request"),
    ...(status.open_waits > 0 ? [`${countWithNoun(status.open_waits, "wait")} for a time or a signal`] : []),
    countWithNoun(status.dead_letters, "dead letter"),
    countWithNoun(status.unsent_notices, "unsent webhook call"),
  ];
  print([paintFor(process.stdout)("dim", titles), ...lines, "", pendingCounts.join(", ")].join("\n"));
  for (const [role, { workers }] of roles)
    if (workers === 0) printWarning(`No ${role} is running. Start one with: tercet serve ${role}`);
  for (const [name, { workers }] of hasNamedSpecialists ? specialists : [])
    if (workers === 0) printWarning(describeMissingExecutor(name));
  return EXIT.ok;
}
