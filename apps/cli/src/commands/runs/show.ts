import { InputError, type RunView } from "@tercet/contracts";
import { describeNextCalls, findStalls } from "../../following/stalls.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { type Session, sessionForRun } from "../../session/session.ts";
import { print, printJson } from "../../terminal/output.ts";
import { runReport } from "../../terminal/reports/run-report.ts";
import { stageReport } from "../../terminal/reports/stage-report.ts";
import { paintFor } from "../../terminal/style.ts";
import { traceLine } from "../../terminal/trace-link.ts";

interface ShowOptions {
  full?: boolean;
  step?: string;
  json?: boolean;
}

export function main(runId: string, { full, step, json }: ShowOptions): Promise<number> {
  return sessionForRun(runId, async (session) => {
    const whole = await session.client.show(runId);
    const run = step === undefined ? whole : onlyStep(whole, step);
    const allStages = full ? await session.client.stages(runId) : undefined;
    const stages = allStages?.filter(({ step_id }) => step === undefined || step_id === step);
    const stalls = [...(await stallsOf(run, session)), ...describeNextCalls(run)];

    if (json) printJson({ ...run, stalls, stages });
    else {
      const paint = paintFor(process.stdout);
      const notes = [
        paint("dim", traceLine(run.trace_id, process.env)),
        ...stalls.map((stall) => paint("yellow", stall)),
      ];
      print(
        [runReport(run, notes, paint), ...(stages ?? []).map((stage) => stageReport(stage, paint))].join(
          "\n\n",
        ),
      );
    }
    return EXIT.ok;
  });
}

async function stallsOf(run: RunView, { client, temporary }: Session): Promise<string[]> {
  const stalls = await findStalls(client, run);
  const paused = `The run is paused, because no stack is up. Carry it on with: tercet watch ${run.run_id}`;
  return temporary && stalls.length > 0 ? [paused] : stalls;
}

function onlyStep(run: RunView, stepId: string): RunView {
  const steps = run.steps.filter(({ id }) => id === stepId);
  const replaced_steps = run.replaced_steps.filter(({ id }) => id === stepId);
  if (steps.length + replaced_steps.length > 0) return { ...run, steps, replaced_steps };
  const known = run.steps.map(({ id }) => id).join(", ") || "none yet";
  throw new InputError(`Run ${run.run_id} has no step ${stepId}. Its steps are: ${known}`);
}
