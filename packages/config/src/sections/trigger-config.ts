import { asText, isDateTime, Json, referencesIn, valueOrThrow } from "@tercet/base";
import { DEFAULT_BLUEPRINT, Duration, Goal, Name, Text } from "@tercet/contracts";
import { type AdmissionPolicy, admitGoal, checkGoal } from "@tercet/run";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";

/** The name becomes part of a consumer's name, and of the name under which signals are logged. */
const MAX_NAME_LENGTH = 90;

const EVENT_POINTER = /^\/(event(\/.*)?|subject(\/\d+)?|headers\/[^/A-Z]+)$/;
const POINTER_ADVICE =
  "may point only to /event, /event/<field>, /subject, /subject/<number> or /headers/<name in lower case>, as in { $from: /event/order_id }";

const Reference = z.strictObject({ $from: z.string().regex(EVENT_POINTER, POINTER_ADVICE) });

const TextTemplate = z.union(
  [Reference, z.array(z.union([z.string(), Reference])).min(1)],
  `must be { $from: <pointer> }, or a list of texts and such pointers. A pointer ${POINTER_ADVICE}`,
);
export type TextTemplate = z.infer<typeof TextTemplate>;

const DataTemplate = Json.refine(
  (value) =>
    referencesIn(value).every(
      (reference) =>
        Object.keys(reference).length === 1 && EVENT_POINTER.test(asText(reference.$from ?? null)),
    ),
  POINTER_ADVICE,
);

const SOURCE = {
  stream: z
    .string()
    .regex(/^[^\s.*>/\\]+$/, "must be the name of a JetStream stream")
    .describe("An existing stream of yours."),
  subject: z
    .string()
    .regex(/^((\*|[^\s.*>]+)\.)*(\*|>|[^\s.*>]+)$/, "must be a NATS subject, such as orders.disputed")
    .describe("Which of the stream's messages are events for this trigger. It may have wildcards."),
  connection: z
    .string()
    .regex(
      /^[A-Z][A-Z0-9_]*$/,
      "must be the start of the names of variables, such as SHOP for SHOP_NATS_USER",
    )
    .optional()
    .describe("For a stream in another account. With SHOP, it is read with SHOP_NATS_USER and the like."),
  start: z
    .string()
    .refine(
      (start) => ["new", "all"].includes(start) || isDateTime(start),
      "must be new, all or a time such as 2027-01-31T09:00:00Z",
    )
    .default("new")
    .describe("Where in the stream a new trigger begins: new, all or a time."),
  run_id: TextTemplate.refine(
    (template) => referencesIn(template).length > 0,
    "must take something from the event, as in [ticket-, { $from: /event/id }]",
  ).describe("The run that the event is about."),
  event_id: TextTemplate.optional().describe(
    "What two copies of one event have in common. By default, the subject and the whole body.",
  ),
  submitter: Name.optional().describe("Who gets the run's result, and may steer the run."),
};

const GoalTrigger = z.strictObject({
  ...SOURCE,
  ...Goal.pick({ goal: true, blueprint: true, limits: true, plan: true, checks: true, output: true }).shape,
  input: DataTemplate.default({ $from: "/event" }).describe("By default, the whole event."),
  scope: z.union([Text, TextTemplate]).optional(),
});
export type GoalTrigger = z.infer<typeof GoalTrigger>;

const SignalTrigger = z.strictObject({
  ...SOURCE,
  submitter: Name.optional().describe("Only this submitter's runs are signalled."),
  signal: Name.describe("The signal's name."),
  data: DataTemplate.default({ $from: "/event" }).describe("By default, the whole event."),
  wait_for_run: Duration.default("1h").describe("How long an event waits for its run to start."),
  if_no_run: z
    .enum(["dead_letter", "drop"])
    .default("dead_letter")
    .describe("What then becomes of the event."),
});
export type SignalTrigger = z.infer<typeof SignalTrigger>;

export type Trigger = GoalTrigger | SignalTrigger;

const TriggerName = Name.max(MAX_NAME_LENGTH, `must have at most ${MAX_NAME_LENGTH} characters`);

export const Triggers = z.record(TriggerName, z.union([GoalTrigger, SignalTrigger]));

/** It needs no variables, so `tercet keys` can read it too. */
export function parseTriggers(config: Config): Map<string, Trigger> {
  const entries = z.record(TriggerName, z.looseObject({}));
  const given = parseConfigSection(config, ["triggers"], entries, config.sections.triggers);
  // The kind is chosen first, because a union's error would name no field.
  return new Map(
    Object.entries(given).map(([name, fields]) => [
      name,
      parseConfigSection<Trigger>(
        config,
        ["triggers", name],
        "signal" in fields ? SignalTrigger : GoalTrigger,
        fields,
      ),
    ]),
  );
}

/** Checks all of each goal that no event decides, so that a mistake shows when the orchestrator starts. */
export function loadTriggers(config: Config, { blueprints, prices }: AdmissionPolicy): Map<string, Trigger> {
  const triggers = parseTriggers(config);
  const withAnyInput = new Map([...blueprints].map(([name, one]) => [name, { ...one, input: undefined }]));
  for (const [name, trigger] of triggers) {
    if ("signal" in trigger) continue;
    const what = `triggers.${name} in ${config.path}`;
    // A plan may point into the input, and so is checked with each event.
    const { plan: _plan, ...fixed } = fixedGoalFieldsOf(trigger);
    const goal = valueOrThrow(checkGoal(fixed), what);
    const hasOwnPlan = blueprints.get(goal.blueprint ?? DEFAULT_BLUEPRINT)?.plan !== undefined;
    if (!hasOwnPlan) valueOrThrow(admitGoal(goal, { blueprints: withAnyInput, prices }), what);
  }
  return triggers;
}

export function fixedGoalFieldsOf({ goal, blueprint, limits, plan, checks, output }: GoalTrigger): Goal {
  return {
    goal,
    ...(blueprint && { blueprint }),
    ...(limits && { limits }),
    ...(plan && { plan }),
    ...(checks && { checks }),
    ...(output && { output }),
  };
}
