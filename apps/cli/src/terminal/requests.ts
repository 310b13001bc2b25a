import { countWithNoun, escapeControlCharacters, excerpt, toVisibleJson, withCommas } from "@tercet/base";
import type { AttemptSummary, Elicitation, Plan, RequestView } from "@tercet/contracts";
import {
  describeFieldType,
  describeWait,
  type FormField,
  formFieldsOf,
  isGatedCall,
  linkSteps,
} from "@tercet/run";
import { commandName } from "./run-summary.ts";
import { alignColumns, indent, type Paint, safeLine } from "./style.ts";

const ITEM_EXCERPT = 300;
const OUTPUT_EXCERPT = 500;
/** When more calls than this wait for approval, each call gets only one line. */
const CALLS_SHOWN_IN_FULL = 3;
const MOST_UNFOLDED = 5;
const LISTED_WHEN_FOLDED = 3;

export type RunRequest = RequestView & { run_id: string };

export function describeRequest(request: RequestView, paint: Paint): string {
  const { id, kind, step_id, step, item, message, call, summary, plan, attempts = [], expires_at } = request;
  const title = `Request ${id}: ${kind.replace("_", " ")}${step_id ? `, step ${step_id}` : ""}`;
  const contextLines = [
    step && `Step: ${safeLine(step.description)}`,
    attempts.length > 0 && step?.done_when && `Done when: ${safeLine(step.done_when)}`,
    item !== undefined && `Item: ${safeLine(excerpt(JSON.stringify(item), ITEM_EXCERPT))}`,
    ...(request.evidence ?? []).map((line) => `Evidence: ${safeLine(line)}`),
    expires_at && `Expires: ${expires_at}`,
  ];
  const body = [
    ...contextLines.map((line) => line && paint("dim", line)),
    ...attempts.map((attempt) => describeAttempt(attempt, paint)),
    escapeControlCharacters(message),
    call && `${paint("bold", safeLine(call.tool))} ${toVisibleJson(call.arguments, 2)}`,
    request.elicitation && describeServersQuestion(request.elicitation, paint),
    summary && `Critic: ${safeLine(summary)}`,
    plan && describePlan(plan),
  ];
  return `${paint("magenta", title)}\n${indent(body.filter(Boolean).join("\n"), 2)}`;
}

/** Each line of the server's text begins with a bar, so that it cannot pose as a line of Tercet's. */
function describeServersQuestion(elicitation: Elicitation, paint: Paint): string {
  const quoted = (lines: string[]) => lines.map((line) => `│ ${safeLine(line)}`);
  const words = [
    `The server ${safeLine(elicitation.server)} says:`,
    ...quoted(elicitation.message.split("\n")),
  ];
  if (elicitation.mode === "link")
    return [
      ...words,
      `Its link leads to ${paint("bold", new URL(elicitation.url).host)}. If you trust it, open it yourself, and accept when you are done:`,
      ...quoted([elicitation.url]),
    ].join("\n");
  const fields = formFieldsOf(elicitation.schema).map(describeField);
  return [...words, ...(fields.length > 0 ? ["Its form:", ...quoted(fields)] : [])].join("\n");
}

function describeField(field: FormField): string {
  const { name, title, description, isRequired } = field;
  const facts = [
    describeFieldType(field),
    field.default === undefined ? isRequired && "required" : `by default ${JSON.stringify(field.default)}`,
    title !== name && title,
    description,
  ];
  return `${name}: ${facts.filter(Boolean).join("; ")}`;
}

function describeAttempt(
  { step_id, number, evidence, output, error, reason, stopped_writes, failed_criteria }: AttemptSummary,
  paint: Paint,
): string {
  const lines = [
    ...evidence.map((line) => paint("dim", safeLine(line))),
    ...stopped_writes.map(safeLine),
    output && `output: ${safeLine(excerpt(output, OUTPUT_EXCERPT))}`,
    error && `error: ${safeLine(error)}`,
    ...failed_criteria.map(({ name, actual }) => `${paint("red", "✗")} ${safeLine(`${name}: ${actual}`)}`),
    reason && `critic: ${safeLine(reason)}`,
  ];
  return `Attempt ${number} at ${step_id}\n${indent(lines.filter(Boolean).join("\n") || "no result", 2)}`;
}

function describePlan({ spec, steps }: Plan): string {
  const stepLines = linkSteps(steps).flatMap(
    ({
      id,
      description,
      depends_on,
      for_each,
      call,
      wait,
      writes,
      then_plan,
      criteria,
      done_when,
      specialist,
    }) => [
      `${id}: ${safeLine(description)}`,
      depends_on.length > 0 && `  after: ${depends_on.join(", ")}`,
      specialist && `  by: ${specialist}`,
      for_each && `  for each of: ${safeLine(for_each)}`,
      wait && `  waits ${safeLine(describeWait(wait))}`,
      call && `  calls: ${safeLine(call.tool)} ${toVisibleJson(call.arguments ?? {})}`,
      writes && `  may change things with: ${writes.join(", ") || "nothing"}`,
      then_plan && "  then the rest is planned from its output",
      ...criteria.map(
        (criterion) => criterion.type === "command" && `  must pass: ${safeLine(criterion.expected)}`,
      ),
      done_when && `  done when: ${safeLine(done_when)}`,
    ],
  );
  const specLines = spec
    ? [`Scope: ${spec.scope}`, ...spec.constraints.map((rule) => `Constraint: ${rule}`)]
    : [];
  return [...specLines.map(safeLine), ...stepLines].filter(Boolean).join("\n");
}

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
