import { countWithNoun, InputError, quote } from "@tercet/base";
import type { Erasure } from "@tercet/contracts";
import { isWithinScope } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { refuseIfNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";

const NOUNS: Record<keyof Erasure["removed"], string> = {
  logs: "log",
  journals: "journal",
  blobs: "blob",
  results: "result",
  index_rows: "index row",
  dead_letters: "dead letter",
  notices: "webhook call",
  memories: "memory item",
  other_messages: "other message",
};

interface EraseFlags {
  scope?: string;
  yes?: boolean;
  json?: boolean;
}

export async function main(run_id: string | undefined, { scope, yes, json }: EraseFlags): Promise<number> {
  const target = scope === undefined ? run_id !== undefined && { run_id } : run_id === undefined && { scope };
  if (!target)
    throw new InputError("Give a run or a scope: tercet erase <run>, or tercet erase --scope <path> --yes");
  refuseIfNothingHasRun(process.env);

  return Session.use(async (session) => {
    const { client, signal } = session;
    if (scope !== undefined && !yes) {
      const runs = (await client.summaries({ scope })).filter((run) =>
        isWithinScope(run.scope ?? undefined, scope),
      );
      throw new InputError(
        `This would erase ${countWithNoun(runs.length, "run")} and the memory of ${quote(scope)} and the scopes below it, for good. To do that, add --yes.`,
      );
    }
    // The other services are not started, because they would begin a paused run's tasks.
    await session.ensureOrchestrator(run_id);
    const erasure = await client.erase(target, { signal });
    if (json) printJson(erasure);
    else print(describeErasure(erasure));
    if (erasure.removed.logs === 0 && scope?.includes("*"))
      printNotice("Here * is no wildcard. To erase all of acme/*, give: --scope acme");
    return EXIT.ok;
  });
}

function describeErasure({ cancelled_runs, removed }: Erasure): string {
  const kinds = Object.keys(NOUNS) as (keyof typeof NOUNS)[];
  const counts = kinds.flatMap((kind) =>
    removed[kind] > 0 ? [countWithNoun(removed[kind], NOUNS[kind])] : [],
  );
  if (counts.length === 0) return "Nothing of that is stored, so nothing was removed.";
  const cancelling = cancelled_runs > 0 ? `Cancelled ${countWithNoun(cancelled_runs, "run")}. ` : "";
  return `${cancelling}Removed ${counts.join(", ")}.`;
}
