import { InputError, quote } from "@tercet/base";
import type { ScheduleView } from "@tercet/client";
import { loadConfig, loadOrchestratorConfig, localTime, nextTick } from "@tercet/config";
import { followOrDetach } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { readStackConfig, runPreflightChecks } from "../../session/preflight.ts";
import { DETACH_NEEDS_A_STACK, probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { formatTable, safeLine } from "../../terminal/style.ts";

interface SchedulesOptions {
  detach?: boolean;
  json?: boolean;
}

export function main(action: "list" | "fire", name: string | undefined, options: SchedulesOptions) {
  if (action === "list") return printSchedules(name, options);
  if (name === undefined) throw new InputError("Name the schedule: tercet schedules fire <name>");
  return fireSchedule(name, options);
}

async function printSchedules(name: string | undefined, { json }: SchedulesOptions): Promise<number> {
  const { schedules: allSchedules, areKept } = await readSchedules();
  const schedules =
    name === undefined
      ? allSchedules
      : [scheduleNamed(name, new Map(allSchedules.map((schedule) => [schedule.name, schedule])))];
  if (json) printJson(schedules);
  else if (schedules.length === 0)
    printNotice("There are no schedules. Add them under schedules in tercet.yaml.");
  else
    print(
      [formatScheduleTable(schedules), ...(name === undefined ? [] : schedules.map(formatTickHistory))].join(
        "\n\n",
      ),
    );
  if (schedules.length > 0 && !areKept)
    printWarning("No orchestrator is keeping these schedules. Start one with: tercet up");
  return EXIT.ok;
}

/**
 * The schedules that fire are those in the orchestrators' config. This shell's config is shown only when no
 * orchestrator is up.
 */
async function readSchedules(): Promise<{ schedules: ScheduleView[]; areKept: boolean }> {
  const readConfiguredSchedules = () =>
    [...loadOrchestratorConfig(loadConfig(process.env), process.env).schedules.values()].map(
      ({ settings }) => settings,
    );
  if (probeNothingHasRun(process.env)) {
    const now = new Date().toISOString();
    const schedules = readConfiguredSchedules().map((settings) => ({
      ...settings,
      next_at: nextTick(settings, now) ?? null,
      firings: [],
    }));
    return { schedules, areKept: false };
  }
  return Session.use(async ({ client, isTemporary }) => {
    const areKept =
      !isTemporary && (await client.fleet()).workers.some(({ service }) => service === "orchestrator");
    return { schedules: await client.schedules(areKept ? undefined : readConfiguredSchedules()), areKept };
  });
}

function fireSchedule(name: string, { detach, json }: SchedulesOptions): Promise<number> {
  return Session.use(async (session) => {
    if (session.isTemporary) {
      if (detach) throw new InputError(DETACH_NEEDS_A_STACK);
      const stackConfig = readStackConfig(process.env);
      await runPreflightChecks(scheduleNamed(name, stackConfig.schedules).goal, stackConfig);
      await session.ensureServices(undefined, stackConfig);
    }
    const runId = await session.client.fire(name, { signal: session.signal });
    await session.ensureServices(runId);
    return followOrDetach(runId, session, { detach, json });
  });
}

function scheduleNamed<T>(name: string, schedules: Map<string, T>): T {
  const schedule = schedules.get(name);
  if (schedule) return schedule;
  throw new InputError(
    `There is no schedule ${quote(name)}. There are: ${[...schedules.keys()].join(", ") || "none"}`,
  );
}

function formatScheduleTable(schedules: ScheduleView[]): string {
  const rows = schedules.map(({ name, cron, timezone, next_at, firings }) => {
    const last = firings.find(({ run_id }) => run_id);
    const since = firings[0] === last ? "" : ` (since then: ${firings[0]?.outcome})`;
    return [
      name,
      safeLine(cron),
      timezone,
      next_at ? localTime(next_at, timezone) : "never",
      last ? localTime(last.tick_at, timezone) : "never",
      `${last ? `${last.status ?? last.outcome} ${last.run_id}` : ""}${since}`,
    ];
  });
  return formatTable(["SCHEDULE", "CRON", "ZONE", "NEXT", "LAST", "LAST RUN"], rows);
}

function formatTickHistory({ timezone, firings }: ScheduleView): string {
  const rows = firings.map(({ tick_at, principal, outcome, status, run_id, reason }) => [
    localTime(tick_at, timezone),
    principal ?? "the clock",
    status ?? outcome,
    run_id ?? safeLine(reason ?? ""),
  ]);
  return rows.length > 0 ? formatTable(["TICK", "BY", "OUTCOME", ""], rows) : "It has had no tick yet.";
}
