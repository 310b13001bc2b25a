import { InputError } from "@tercet/base";
import { FINAL_REVIEW_ID, type LabelCommand, type RunView } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { printJson, printNotice } from "../../terminal/output.ts";

interface LabelOptions {
  step?: string;
  attempt?: string;
  final?: boolean;
  text?: string;
  json?: boolean;
}

export function main(runId: string, label: LabelCommand["label"], options: LabelOptions): Promise<number> {
  return withSessionForRun(runId, async (session) => {
    const { attempt_id, verdict } = selectVerdict(await session.client.show(runId), options);
    await session.ensureOrchestrator(runId);
    await session.client.label(runId, { attempt_id, label, text: options.text });
    if (options.json) printJson({ run_id: runId, attempt_id, verdict, label });
    else printNotice(`The verdict on ${attempt_id}, ${verdict}, is marked ${label}.`);
    return EXIT.ok;
  });
}

function selectVerdict(run: RunView, { step, attempt, final }: LabelOptions) {
  if (final) return { attempt_id: FINAL_REVIEW_ID, verdict: run.final_review?.verdict };
  const allVerdicts = [...run.replaced_steps, ...run.steps].flatMap(({ id: step_id, history }) =>
    history.flatMap(({ id, run_id, number, verdict }) =>
      verdict && !run_id ? [{ step_id, attempt_id: id, number, verdict: verdict.verdict }] : [],
    ),
  );
  const matchingVerdicts = allVerdicts.filter(
    ({ step_id, attempt_id, number }) =>
      (step === undefined || step === step_id) &&
      (attempt === undefined || [attempt_id, `${number}`].includes(attempt)),
  );
  const last = matchingVerdicts.at(-1);
  if (last && (matchingVerdicts.length === 1 || (step !== undefined && attempt === undefined))) return last;
  const knownVerdicts =
    allVerdicts.map(({ attempt_id, verdict }) => `${attempt_id} (${verdict})`).join(", ") || "none";
  const problem = last
    ? "has several verdicts. Name one with --step, or with --attempt and its id"
    : "has no such verdict";
  const previousId = run.retry_of ?? run.continues;
  const inheritedNote = previousId ? `. Label those that it inherited in ${previousId}.` : "";
  throw new InputError(`Run ${run.run_id} ${problem}. Its verdicts are on: ${knownVerdicts}${inheritedNote}`);
}
