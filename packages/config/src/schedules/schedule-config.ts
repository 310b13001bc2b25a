import { resolve } from "node:path";
import { type Environment, isDateTime, valueAt, valueOrThrow } from "@tercet/base";
import { Goal, Name, ScheduleSettings, SetupCommand, Text } from "@tercet/contracts";
import { type AdmissionPolicy, type AdmittedGoal, admitGoal, checkGoal } from "@tercet/run";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { expandHome, textWithVariables, VARIABLE_REFERENCE } from "../variables.ts";
import { findCronProblem } from "./cron.ts";
import { isTimeZone } from "./time-zone.ts";

/** A run's id holds the name, and has 128 characters at most. */
const MAX_NAME_LENGTH = 90;

export interface Schedule extends AdmittedGoal {
  settings: ScheduleSettings;
  /** The repository that is fetched for each run. */
  source?: { url: string; ref: string; secrets: Map<string, string> };
}

export function schedulesSchema(env: Environment) {
  const cron = Text.superRefine((text, context) => {
    const problem = findCronProblem(text);
    if (problem) context.addIssue(problem);
  });
  const workspace = z.strictObject({
    repository: textWithVariables(env)
      .pipe(Text)
      .optional()
      .describe("A git URL or a path. It is fetched for each run."),
    ref: z
      .string()
      .regex(/^[^-+^\s:*\\][^\s:*\\]*$/, "must be the name of a branch or a tag, or a whole commit id")
      .optional()
      .describe("A branch, a tag or a commit. By default, the repository's HEAD."),
    setup: SetupCommand.optional(),
  });
  const schedule = z.strictObject({
    cron: cron.describe(
      "Minute, hour, day, month and day of the week. A sixth field, in front, is the second.",
    ),
    timezone: Text.refine(isTimeZone, "must be a time zone such as Europe/Berlin").default("UTC"),
    overlap: ScheduleSettings.shape.overlap
      .default("skip")
      .describe("For a tick that comes before the last run has ended."),
    missed: ScheduleSettings.shape.missed
      .default("latest")
      .describe("For ticks that passed with no orchestrator up."),
    ...Goal.pick({ goal: true, input: true, blueprint: true, scope: true, limits: true, plan: true }).shape,
    workspace: workspace
      .refine(({ repository, ref }) => repository || !ref, "has a ref, and so needs a repository")
      .optional(),
  });
  return z.record(
    Name.max(MAX_NAME_LENGTH, `must have at most ${MAX_NAME_LENGTH} characters`),
    schedule.refine(
      ({ limits }) => !isDateTime(limits?.deadline),
      "has a deadline that is one moment; give a time such as 2h",
    ),
  );
}

/** Each goal is admitted now, so that a mistake shows when the orchestrator starts and not in the night. */
export function parseSchedules(
  config: Config,
  env: Environment,
  policy: AdmissionPolicy,
): Map<string, Schedule> {
  const given = parseConfigSection(config, ["schedules"], schedulesSchema(env), config.sections.schedules);
  return new Map(
    Object.entries(given).map(([name, { cron, timezone, overlap, missed, workspace, ...fields }]) => {
      const { repository, ref = "HEAD", ...files } = workspace ?? {};
      const what = `schedules.${name} in ${config.path}`;
      const goal = valueOrThrow(checkGoal({ ...fields, ...(workspace && { workspace: files }) }), what);
      const written = String(valueAt(config.sections.schedules, [name, "workspace", "repository"]));
      const secrets = new Map(
        [...written.matchAll(VARIABLE_REFERENCE)].flatMap(([, variable = ""]) =>
          env[variable] ? [[env[variable], variable] as const] : [],
        ),
      );
      const schedule: Schedule = {
        ...valueOrThrow(admitGoal(goal, policy), what),
        settings: { name, cron, timezone, overlap, missed },
        source: repository === undefined ? undefined : { url: urlOf(repository, config, env), ref, secrets },
      };
      return [name, schedule];
    }),
  );
}

/** Git takes it for a path unless a colon comes before the first slash. */
function urlOf(repository: string, { folder }: Config, env: Environment): string {
  return /^[^/]+:/.test(repository) ? repository : resolve(folder, expandHome(repository, env));
}
