import { sleep } from "@tercet/base";
import type { Client } from "@tercet/client";
import type { InboxItem, ToolUse } from "@tercet/contracts";

/** Whether a gated call is approved. A function that returns false denies the call. */
export type Approver = boolean | ((call: Pick<ToolUse, "tool" | "arguments">) => boolean | Promise<boolean>);

const POLL_MS = 25;

/**
 * Stands in for a person until the signal aborts. It answers a run's gated calls, and rejects at any other request,
 * for which the run would wait for ever. It polls, because the run may not have been submitted yet.
 */
export async function attendRun(
  client: Client,
  runId: string,
  { approve, signal }: { approve: Approver | undefined; signal: AbortSignal },
): Promise<void> {
  while (!signal.aborted) {
    const request = (await client.inbox()).find(({ run_id }) => run_id === runId);
    if (!request) {
      await sleep(POLL_MS, signal);
      continue;
    }
    // A possible repeat is never approved unseen: it is what a test of a write should find.
    const gatedCall = request.kind === "approval" && request.cause === "call" ? request.call : undefined;
    if (!gatedCall || approve === undefined) throw unansweredError(request, gatedCall !== undefined);
    const isApproved = typeof approve === "function" ? await approve(gatedCall) : approve;
    await client.answer(runId, isApproved ? "approve" : "deny", { request: request.id });
  }
}

function unansweredError({ run_id, id, kind, message, call }: InboxItem, isGatedCall: boolean): Error {
  return new Error(
    [
      `Run ${run_id} waits for a person, at request ${id} (${kind}): ${message}`,
      call && `The call is ${call.tool} ${JSON.stringify(call.arguments)}.`,
      isGatedCall
        ? "To approve such calls, give startStack the option approve: true."
        : "If the test expects this, use stack.client to submit the goal, wait and answer.",
    ]
      .filter(Boolean)
      .join("\n"),
  );
}
