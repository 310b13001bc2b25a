import { canonicalJson, type JsonObject } from "@tercet/base";
import type { FailedEdit, Request, ToolUse } from "@tercet/contracts";
import { describeCall, isAcceptedOrSkipped, type Run, type StepState } from "@tercet/run";

interface EarlierDecision {
  cause: Request["cause"];
  warning: string;
}

/** What a person has already decided about a call like this one. Such a request must not look like an ordinary one. */
export function findEarlierDecisions(run: Run, state: StepState, call: ToolUse): EarlierDecision[] {
  /** The same call, or the same step's call to the same tool in other words. */
  const isAlike = (stepId: string | undefined, tool: string, args: JsonObject) =>
    tool === call.tool && (stepId === state.step.id || canonicalJson(args) === canonicalJson(call.arguments));
  const denial = run.denials.findLast(({ step_id, call }) => isAlike(step_id, call.tool, call.arguments));
  const edit = failedEditsIn(run).findLast(({ step_id, tool, edited_from }) =>
    isAlike(step_id, tool, edited_from),
  );

  const decisions: EarlierDecision[] = [];
  if (denial) {
    const warning =
      `A person denied this earlier: ${describeCall(denial.call)} ${denial.text ?? ""}`.trimEnd();
    decisions.push({ cause: "denied", warning });
  }
  if (edit) {
    const warning = `A person approved this earlier as ${describeCall(edit)}, and that call failed: ${edit.error}`;
    decisions.push({ cause: "edit_failed", warning });
  }
  return decisions;
}

function failedEditsIn(run: Run): (FailedEdit & { step_id: string })[] {
  const hasEdit = ({ arguments: edited }: { arguments?: JsonObject }) => edited !== undefined;
  if (!run.answers.some(hasEdit) && !run.earlier_answers.some(hasEdit)) return [];
  return [...run.replaced_steps, ...run.steps]
    .filter((state) => !isAcceptedOrSkipped(state))
    .flatMap(({ step, attempts, progress }) =>
      [
        ...attempts.map(({ result }) => result),
        progress.status === "awaiting_call_ruling" ? progress : undefined,
      ].flatMap((holder) => (holder?.failed_edit ? [{ ...holder.failed_edit, step_id: step.id }] : [])),
    );
}
