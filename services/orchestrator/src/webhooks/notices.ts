import { sha256 } from "@tercet/base";
import type { NoticeType } from "@tercet/config";
import type { RequestRaisedPayload, RunEndedPayload } from "@tercet/contracts";
import { type Run, requestViewOf } from "@tercet/run";

/** Its body is made only if a webhook wants it. */
export interface PendingNotice {
  type: NoticeType;
  run_id: string;
  id: string;
  body(): object;
}

type Details =
  | Omit<RequestRaisedPayload["data"], "run_id" | "goal" | "trace_id">
  | Omit<RunEndedPayload["data"], "run_id" | "goal" | "trace_id">;

/** What webhooks may be told of the change from one state of a run to another. */
export function noticesBetween(before: Run | undefined, run: Run): PendingNotice[] {
  const { run_id, ending, usage } = run;
  const about = { run_id, goal: run.goal.goal, trace_id: run.trace.trace_id };
  const notice = (type: NoticeType, key: string, timestamp: string, data: () => Details): PendingNotice => ({
    type,
    run_id,
    id: `msg_${sha256(`${run_id} ${run.trace.span_id} ${key}`).slice(0, 32)}`,
    body: () => ({ type, timestamp, data: { ...about, ...data() } }),
  });
  // Ids count up, so the new requests are the last, however many are open.
  const lastOld = run.requests.findLastIndex(
    ({ id }) => Number(id.slice(1)) <= (before?.requests_raised ?? 0),
  );
  const raised = run.requests.slice(lastOld + 1);
  return [
    ...raised.map((request) =>
      notice("request_raised", request.id, request.raised_at, () => ({
        // A webhook often leads to a chat, which has no use for the results of tools.
        request: { ...requestViewOf(run, request), evidence: undefined },
      })),
    ),
    ...(ending && !before?.ending
      ? [
          notice("run_ended", "end", ending.at, () => ({
            status: ending.status,
            reason: ending.reason ?? null,
            output: ending.output,
            result: ending.result ?? null,
            usage,
          })),
        ]
      : []),
  ];
}
