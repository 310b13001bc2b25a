import {
  type AttemptSummary,
  counted,
  exactly,
  excerpt,
  isGatedCall,
  linkSteps,
  type Plan,
  type RequestView,
  safe,
} from "@tercet/contracts";
import { commandName } from "./run-summary.ts";
import { columns, indent, oneLine, type Paint } from "./style.ts";

const ITEM_EXCERPT = 300;
const OUTPUT_EXCERPT = 500;
/** With more open calls than this, each gets one line. */
const CALLS_SHOWN_IN_FULL = 3;

export type Asked = RequestView & { run_id: string };

export function describeRequest(request: RequestView, paint: Paint): string {
  const { id, kind, step_id, step, item, message, call, plan, attempts = [], expires_at } = request;
  const title = `Request ${id}: ${kind.replace("_", " ")}${step_id ? `, step ${step_id}` : ""}`;
  const about = [
    step && `Step: ${oneLine(step.description)}`,
    attempts.length > 0 && step?.done_when && `Done when: ${oneLine(step.done_when)}`,
    item !== undefined && `Item: ${oneLine(excerpt(JSON.stringify(item), ITEM_EXCERPT))}`,
    expires_at && `Expires: ${expires_at}`,
  ];
  const body = [
    ...about.map((line) => line && paint("dim", line)),
    ...attempts.map((attempt) => describeAttempt(attempt, paint)),
    safe(message),
    call && `${paint("bold", oneLine(call.tool))} ${exactly(call.arguments, 2)}`,
    plan && describePlan(plan),
  ];
  return `${paint("magenta", title)}\n${indent(body.filter(Boolean).join("\n"), 2)}`;
}

function describeAttempt(
  { step_id, number, evidence, output, error, reason, failed_criteria }: AttemptSummary,
  paint: Paint,
): string {
  const lines = [
    ...evidence.map((line) => paint("dim", oneLine(line))),
    output && `output: ${oneLine(excerpt(output, OUTPUT_EXCERPT))}`,
    error && `error: ${oneLine(error)}`,
    ...failed_criteria.map(({ name, actual }) => `${paint("red", "✗")} ${oneLine(`${name}: ${actual}`)}`),
    reason && `critic: ${oneLine(reason)}`,
  ];
  return `Attempt ${number} at ${step_id}\n${indent(lines.filter(Boolean).join("\n") || "no result", 2)}`;
}

function describePlan({ spec, steps }: Plan): string {
  const described = linkSteps(steps).flatMap(
    ({ id, description, depends_on, for_each, call, done_when, specialist }) => [
      `${id}: ${oneLine(description)}`,
      depends_on.length > 0 && `  after: ${depends_on.join(", ")}`,
      specialist && `  by: ${specialist}`,
      for_each && `  for each of: ${oneLine(for_each)}`,
      call && `  calls: ${oneLine(call.tool)} ${exactly(call.arguments ?? {})}`,
      done_when && `  done when: ${oneLine(done_when)}`,
    ],
  );
  const terms = spec
    ? [`Scope: ${spec.scope}`, ...spec.constraints.map((rule) => `Constraint: ${rule}`)]
    : [];
  return [...terms.map(oneLine), ...described].filter(Boolean).join("\n");
}

/** One line for each call. Arguments are never cut, because they are what is approved. */
export function listCalls(requests: Asked[]): string {
  const isOneRun = new Set(requests.map(({ run_id }) => run_id)).size === 1;
  const names = columns(
    requests.map(({ run_id, id, step_id }) => [...(isOneRun ? [] : [run_id]), id, step_id ?? "", "│"]),
  );
  const what = ({ call, message }: Asked) =>
    call ? `${oneLine(call.tool)} ${exactly(call.arguments)}` : oneLine(excerpt(message, ITEM_EXCERPT));
  return requests.map((request, index) => `  ${names[index]} ${what(request)}`).join("\n");
}

/** One run's open requests, each with the command that answers it. */
export function describeRequests(run_id: string, requests: RequestView[], paint: Paint): string[] {
  const calls = requests.filter(isGatedCall);
  const inFull = (request: RequestView) =>
    `${describeRequest(request, paint)}\n${howToAnswer(run_id, request)}`;
  if (calls.length <= CALLS_SHOWN_IN_FULL) return requests.map(inFull);
  const answer = `${commandName()} answer ${run_id} <approve|deny>`;
  const listed = [
    paint("magenta", `${counted(calls.length, "call")} need approval`),
    listCalls(calls.map((request) => ({ ...request, run_id }))),
    `  Answer all with: ${answer} --all\n  Answer one with: ${answer} --request <id>`,
  ];
  return [...requests.filter((request) => !isGatedCall(request)).map(inFull), listed.join("\n")];
}

/** It names the request, so that it cannot answer a later one that its reader has not seen. */
function howToAnswer(runId: string, { id, kind, choices, call }: RequestView): string {
  const choice = kind === "clarification" ? "reply" : `<${choices.join("|")}>`;
  const text = kind === "clarification" ? '--text "..."' : '[--text "..."]';
  const edit = kind === "approval" && call ? " [--arguments JSON]" : "";
  return `  Answer with: ${commandName()} answer ${runId} ${choice} --request ${id} ${text}${edit}`;
}
