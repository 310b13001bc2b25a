import { InputError } from "@tercet/base";
import { showWithActivity } from "@tercet/client/internal";
import type { RunView } from "@tercet/contracts";
import { withLiveUsage } from "@tercet/run";
import { fetchStallReasons } from "../../following/stalls.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { withFoundRun } from "../../session/find-run.ts";
import type { Session } from "../../session/session.ts";
import { print, printJson } from "../../terminal/output.ts";
import { formatActivityReport } from "../../terminal/reports/activity-report.ts";
import { formatRunReport } from "../../terminal/reports/run-report.ts";
import { formatStageReport } from "../../terminal/reports/stage-report.ts";
import { describeNextCalls } from "../../terminal/run-summary.ts";
import { paintFor } from "../../terminal/style.ts";
import { fetchTraceWarnings, formatTraceLine } from "../../terminal/trace-link.ts";

interface ShowOptions {
  full?: boolean;
  step?: string;
  json?: boolean;
}

export function main(runId: string | undefined, { full, step, json }: ShowOptions): Promise<number> {
  return withFoundRun(runId, async (foundRun, session) => {
    const { client } = session;
    const { run: wholeRun, activity: wholeActivity } =
      foundRun.ended_at === null ? await showWithActivity(client, foundRun.run_id) : { run: foundRun };
    const activity = wholeActivity && {
      ...wholeActivity,
      tasks: wholeActivity.tasks.filter(({ step_id }) => step === undefined || step_id === step),
    };
    const run = step === undefined ? wholeRun : onlyStep(wholeRun, step);
    const allStages = full ? await client.stages(run.run_id) : undefined;
    const stages = allStages?.filter(({ step_id }) => step === undefined || step_id === step);
    const stalls = [...(await fetchStallNotes(run, session)), ...describeNextCalls(run)];

    if (json) printJson({ ...run, stalls, activity: activity ?? null, stages });
    else {
      const paint = paintFor(process.stdout);
      const notes = [
        paint("dim", formatTraceLine(run, process.env)),
        ...(await fetchTraceWarnings(run, session.client)).map((warning) => paint("yellow", warning)),
        ...stalls.map((stall) => paint("yellow", stall)),
      ];
      print(
        [
          formatRunReport(
            activity ? withLiveUsage(run, activity) : run,
            { notes, activity: activity ? formatActivityReport(activity, client.now(), paint) : "" },
            paint,
          ),
          ...(stages ?? []).map((stage) => formatStageReport(stage, paint)),
        ].join("\n\n"),
      );
    }
    return EXIT.ok;
  });
}

async function fetchStallNotes(run: RunView, { client, isTemporary }: Session): Promise<string[]> {
  const stalls = await fetchStallReasons(client, run);
  const pausedNote = `The run is paused, because no stack is up. Carry it on with: tercet watch ${run.run_id}`;
  return isTemporary && stalls.length > 0 ? [pausedNote] : stalls;
}

function onlyStep(run: RunView, stepId: string): RunView {
  const steps = run.steps.filter(({ id }) => id === stepId);
  const replaced_steps = run.replaced_steps.filter(({ id }) => id === stepId);
  if (steps.length + replaced_steps.length > 0) return { ...run, steps, replaced_steps };
  const knownSteps = run.steps.map(({ id }) => id).join(", ") || "none yet";
  throw new InputError(`Run ${run.run_id} has no step ${stepId}. Its steps are: ${knownSteps}`);
}
