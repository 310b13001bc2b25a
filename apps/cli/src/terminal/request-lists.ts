import { countWithNoun, excerpt, toVisibleJson, withCommas } from "@tercet/base";
import type { RequestView } from "@tercet/contracts";
import { isGatedCall } from "@tercet/run";
import { describeRequest, ITEM_EXCERPT } from "./requests.ts";
import { commandName } from "./run-summary.ts";
import { alignColumns, type Paint, safeLine } from "./style.ts";

/** When more calls than this wait for approval, each call gets only one line. */
const CALLS_SHOWN_IN_FULL = 3;
const MOST_UNFOLDED = 5;
const LISTED_WHEN_FOLDED = 3;

export type RunRequest = RequestView & { run_id: string };

/**
 * Formats one line for each call, and one for the critic's sentence about it. Arguments are never shortened, because the arguments are what a person
 * approves.
 */
export function formatCallList(requests: RunRequest[]): string {
  const isOneRun = new Set(requests.map(({ run_id }) => run_id)).size === 1;
  const names = alignColumns(
    requests.map(({ run_id, id, step_id }) => [...(isOneRun ? [] : [run_id]), id, step_id ?? "", "│"]),
  );
  const describeCallOrMessage = ({ call, message }: RunRequest) =>
    call
      ? `${safeLine(call.tool)} ${toVisibleJson(call.arguments)}`
      : safeLine(excerpt(message, ITEM_EXCERPT));
  return requests
    .flatMap((request, index) => [
      `  ${names[index]} ${describeCallOrMessage(request)}`,
      ...(request.summary
        ? [`  ${"│".padStart(names[index]?.length ?? 0)} ${safeLine(request.summary)}`]
        : []),
    ])
    .join("\n");
}

/** As `describeRequests`, but of many requests of one sort only the first few are described. */
export function describeFirstRequests(runId: string, requests: RequestView[], paint: Paint): string[] {
  const others = requests.filter((request) => !isGatedCall(request));
  const leftOut = new Set(others.length > MOST_UNFOLDED ? others.slice(LISTED_WHEN_FOLDED) : []);
  const texts = describeRequests(
    runId,
    requests.filter((request) => !leftOut.has(request)),
    paint,
    formatFirstCalls,
  );
  const isFolded = leftOut.size > 0 || requests.length - others.length > MOST_UNFOLDED;
  const count = leftOut.size > 0 ? `${withCommas(leftOut.size)} more requests are open. ` : "";
  return isFolded ? [...texts, `${count}To see every request: ${commandName()} inbox`] : texts;
}

/** For a reader who is not asked to approve this list. */
export function formatFirstCalls(calls: RunRequest[]): string {
  if (calls.length <= MOST_UNFOLDED) return formatCallList(calls);
  return `${formatCallList(calls.slice(0, LISTED_WHEN_FOLDED))}\n  and ${withCommas(calls.length - LISTED_WHEN_FOLDED)} more`;
}

/** Describes a run's open requests, each with the command that answers it. */
export function describeRequests(
  run_id: string,
  requests: RequestView[],
  paint: Paint,
  formatCalls = formatCallList,
): string[] {
  const calls = requests.filter(isGatedCall);
  const describeInFull = (request: RequestView) =>
    `${describeRequest(request, paint)}\n${describeHowToAnswer(run_id, request)}`;
  if (calls.length <= CALLS_SHOWN_IN_FULL) return requests.map(describeInFull);
  const answer = `${commandName()} answer ${run_id} <approve|deny>`;
  const listLines = [
    paint("magenta", `${countWithNoun(calls.length, "call")} need approval`),
    formatCalls(calls.map((request) => ({ ...request, run_id }))),
    `  Answer all with: ${answer} --all\n  Answer one with: ${answer} --request <id>`,
  ];
  return [...requests.filter((request) => !isGatedCall(request)).map(describeInFull), listLines.join("\n")];
}

/**
 * The command names the request, so that pasting the command cannot answer a later request that the reader
 * has not seen.
 */
function describeHowToAnswer(runId: string, { id, kind, cause, choices, call }: RequestView): string {
  const choice = kind === "clarification" ? "reply" : `<${choices.join("|")}>`;
  const text = kind === "clarification" ? '--text "..."' : '[--text "..."]';
  const edit = kind === "approval" && call ? " [--arguments JSON]" : "";
  return `  Answer with: ${commandName()} answer ${runId} ${choice} --request ${id} ${text}${edit}${cause === "form" ? " [--values JSON]" : ""}`;
}
