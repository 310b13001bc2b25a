import {
  type Checked,
  check,
  decodeText,
  ExactNumber,
  fillReferences,
  findUnsafeJson,
  hashOf,
  type Json,
  type JsonObject,
  parseStrictJson,
  pointersIn,
  pointerTokensOf,
  problemAt,
  quote,
  valueAt,
} from "@tercet/base";
import {
  fixedGoalFieldsOf,
  type GoalTrigger,
  type SignalTrigger,
  type TextTemplate,
  type Trigger,
} from "@tercet/config";
import { type Goal, MAX_SIGNAL_BYTES, Name, type TriggerEvent } from "@tercet/contracts";
import { checkGoal, findGoalSizeProblem } from "@tercet/run";

interface Filled {
  run_id: string;
  /** The same for every copy of one event. */
  event_hash: string;
}

const refuse = (...problems: string[]): Checked<never> => ({ ok: false, problems });

export function goalOfEvent(trigger: GoalTrigger, event: TriggerEvent): Checked<Filled & { goal: Goal }> {
  const scope = typeof trigger.scope === "string" ? [trigger.scope] : trigger.scope;
  const read = readEvent(trigger, event, { texts: { scope }, data: { input: trigger.input } });
  if (!read.ok) return read;
  const { values, ...filled } = read.value;
  const goal = checkGoal({
    ...fixedGoalFieldsOf(trigger),
    run_id: filled.run_id,
    input: fillReferences(trigger.input, values),
    ...(scope && { scope: fillText(scope, values) }),
  });
  if (!goal.ok) return goal;
  const tooLarge = findGoalSizeProblem(Buffer.byteLength(JSON.stringify(goal.value)));
  return tooLarge ? refuse(tooLarge) : { ok: true, value: { ...filled, goal: goal.value } };
}

export function signalOfEvent(trigger: SignalTrigger, event: TriggerEvent): Checked<Filled & { data: Json }> {
  const read = readEvent(trigger, event, { texts: {}, data: { data: trigger.data } });
  if (!read.ok) return read;
  const { values, ...filled } = read.value;
  const data = fillReferences(trigger.data, values);
  if (Buffer.byteLength(JSON.stringify(data)) > MAX_SIGNAL_BYTES)
    return refuse(`data is over the limit of ${MAX_SIGNAL_BYTES / 1024} KiB; point to less of the event`);
  return { ok: true, value: { ...filled, data } };
}

/** By the name of the trigger's field. */
interface Templates {
  texts: Record<string, TextTemplate | undefined>;
  data: Record<string, Json>;
}

/** Finds the value of every pointer in the trigger's templates, or names each pointer that has none. */
function readEvent(
  trigger: Trigger,
  event: TriggerEvent,
  templates: Templates,
): Checked<Filled & { values: JsonObject }> {
  const { run_id: idTemplate, event_id } = trigger;
  const pointersOf = (fields: Record<string, Json | undefined>) =>
    Object.entries(fields).flatMap(([field, template = null]) =>
      pointersIn(template).map((pointer) => ({ field, pointer })),
    );
  const inTexts = pointersOf({ run_id: idTemplate, event_id, ...templates.texts });
  const all = [...inTexts, ...pointersOf(templates.data)];
  const body = parseBody(event);
  if (!body.ok && all.some(({ pointer }) => pointer.startsWith("/event"))) return body;

  const root = {
    event: body.ok ? body.value : null,
    subject: event.subject.split("."),
    headers: event.headers,
  };
  const values: JsonObject = {};
  const problems = all.flatMap((use) => {
    const { field, pointer } = use;
    const value = pointer === "/subject" ? event.subject : valueAt(root, pointerTokensOf(pointer));
    if (value === undefined) return [`${field} needs ${pointer}, which the event does not have`];
    values[pointer] = value;
    return inTexts.includes(use) && !isWord(value)
      ? [`${field} needs ${pointer} to be text or a number, not ${quote(value)}`]
      : [];
  });
  if (problems.length > 0) return refuse(...problems);

  const run_id = fillText(idTemplate, values);
  if (!check(Name, run_id).ok) {
    const source = pointersIn(idTemplate).join(" and ");
    return refuse(
      `run_id would be ${quote(run_id)}, from ${source}, and must be 1 to 128 letters, digits, - or _`,
    );
  }
  const identity = event_id
    ? [fillText(event_id, values)]
    : [event.subject, body.ok ? body.value : event.body];
  return { ok: true, value: { run_id, event_hash: hashOf(identity), values } };
}

function parseBody({ body, encoding }: TriggerEvent): Checked<Json> {
  const text = decodeText(Buffer.from(body, encoding));
  if (text === undefined) return refuse("the body is not text");
  const parsed = parseStrictJson(text, (cause) => `the body is not JSON: ${cause}`);
  const unsafe = parsed.ok && findUnsafeJson(parsed.value);
  return unsafe ? refuse(problemAt(["event", ...unsafe.path], unsafe.message)) : parsed;
}

/** An empty value would give every such event the same id. */
const isWord = (value: Json) =>
  (typeof value === "string" && value !== "") || typeof value === "number" || value instanceof ExactNumber;

function fillText(template: TextTemplate, values: JsonObject): string {
  return [template]
    .flat()
    .map((part) => (typeof part === "string" ? part : String(values[part.$from])))
    .join("");
}
