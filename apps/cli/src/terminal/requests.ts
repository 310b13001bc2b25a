import { escapeControlCharacters, excerpt, toVisibleJson } from "@tercet/base";
import type { AttemptSummary, Elicitation, Plan, RequestView } from "@tercet/contracts";
import { describeFieldType, describeWait, type FormField, formFieldsOf, linkSteps } from "@tercet/run";
import { indent, type Paint, safeLine } from "./style.ts";

export const ITEM_EXCERPT = 300;
const OUTPUT_EXCERPT = 500;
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
