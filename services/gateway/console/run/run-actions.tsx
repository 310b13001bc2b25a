import { countWithNoun } from "@tercet/base/browser";
import type { Erasure } from "@tercet/contracts";
import type { ComponentChildren } from "preact";
import type { CommandOutcome, QueuedRun, RunDetails } from "../../src/api/schemas.ts";
import { useCommand } from "../api/commands.ts";
import { fetchFromApi } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { useAction } from "../api/use-action.ts";
import { ActionError, CommandStatus } from "../components/notices.tsx";

interface RunActionsProps {
  run: RunDetails | QueuedRun;
  /** Is given a sentence about what was removed. */
  onErased(report: string): void;
  /** They stand before the buttons. */
  children: ComponentChildren;
}

/** The buttons that act on a whole run. */
export function RunActions({ run, onErased, children }: RunActionsProps) {
  const { run_id, status } = run;
  const { maySubmit, mayErase } = useRights();
  const [cancel, retry, erasing] = [useCommand(run_id), useCommand(run_id), useAction()];
  const started = "steps" in run ? run : undefined;
  const canRetry =
    (status === "failed" || status === "cancelled") && !started?.retried_as && !started?.continued_as;

  async function sendCancel() {
    if (confirm(`Cancel ${run_id}? What it has already done is not undone.`)) await cancel.send("cancel", {});
  }
  async function sendRetry() {
    if (confirm(`Retry ${run_id}? A new run keeps its accepted steps, and does the rest.`))
      await retry.send("retry", {});
  }
  async function erase() {
    const question = `Erase ${run_id} for good, with the runs that it retries or continues, and those that follow it? An unfinished run is cancelled. What they have done is not undone.`;
    if (!confirm(question)) return;
    const reply: Erasure | CommandOutcome = await (
      await fetchFromApi(`/runs/${run_id}`, { method: "DELETE" })
    ).json();
    onErased(
      "removed" in reply
        ? `All that was stored of ${countWithNoun(reply.removed.logs, "run")} has been erased.`
        : "The erasure is stored, and goes on by itself.",
    );
  }

  return (
    <>
      <div class="row spread">
        {children}
        <div class="row">
          {started?.trace_url && (
            <a class="button" href={started.trace_url} target="_blank" rel="noreferrer">
              Trace in Jaeger ↗
            </a>
          )}
          {maySubmit && !started?.ended_at && (
            <button type="button" aria-disabled={cancel.isBusy} onClick={() => cancel.run(sendCancel)}>
              Cancel run
            </button>
          )}
          {maySubmit && canRetry && (
            <button type="button" aria-disabled={retry.isBusy} onClick={() => retry.run(sendRetry)}>
              Retry run
            </button>
          )}
          {mayErase && (
            <button
              type="button"
              class="dangerous"
              aria-disabled={erasing.isBusy}
              onClick={() => erasing.run(erase)}
            >
              Erase
            </button>
          )}
        </div>
      </div>
      <CommandStatus of={cancel} subject="The cancellation" />
      <CommandStatus of={retry} subject="The retry" />
      <ActionError of={erasing} />
    </>
  );
}
