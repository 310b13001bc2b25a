import { type Notice, type Run, requestViewOf, sha256 } from "@tercet/contracts";
import type { NoticeType } from "@tercet/runtime";

/** What a webhook is told of the change from one state of a run to another. */
export function noticesBetween(before: Run | undefined, run: Run, wanted: NoticeType[]): Notice[] {
  const { run_id, ending, usage } = run;
  const about = { run_id, goal: run.goal.goal, trace_id: run.trace.trace_id };
  const notice = (type: NoticeType, key: string, timestamp: string, data: object): Notice[] => {
    const id = `msg_${sha256(`${run_id} ${run.trace.span_id} ${key}`).slice(0, 32)}`;
    return wanted.includes(type)
      ? [{ id, body: JSON.stringify({ type, timestamp, data: { ...about, ...data } }) }]
      : [];
  };
  const raised = run.requests.filter(({ id }) => !before?.requests.some((request) => request.id === id));
  return [
    ...raised.flatMap((request) =>
      notice("request_raised", request.id, request.raised_at, { request: requestViewOf(run, request) }),
    ),
    ...(ending && !before?.ending
      ? notice("run_ended", "end", ending.at, { status: ending.status, reason: ending.reason ?? null, usage })
      : []),
  ];
}
