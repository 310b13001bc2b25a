import type { ScheduleView } from "@tercet/client";
import { InputError, localTime, nextTick, quote } from "@tercet/contracts";
import { loadConfig, orchestrationIn } from "@tercet/runtime";
import { followOrDetach } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { checkGoalCanRun, readSetup } from "../../session/preflight.ts";
import { DETACH_NEEDS_A_STACK, hasNoRuns, Session } from "../../session/session.ts";
import { print, printJson, tell, warn } from "../../terminal/output.ts";
import { oneLine, titled } from "../../terminal/style.ts";

interface SchedulesOptions {
  detach?: boolean;
  json?: boolean;
}

export function main(action: "list" | "fire", name: string | undefined, options: SchedulesOptions) {
  if (action === "list") return list(name, options);
  if (name === undefined) throw new InputError("Name the schedule: tercet schedules fire <name>");
  return fire(name, options);
}

async function list(name: string | undefined, { json }: SchedulesOptions): Promise<number> {
  const { schedules: all, areKept } = await readSchedules();
  const schedules = name === undefined ? all : [named(name, new Map(all.map((one) => [one.name, one])))];
  if (json) printJson(schedules);
  else if (schedules.length === 0) tell("There are no schedules. Add them under schedules in tercet.yaml.");
  else print([table(schedules), ...(name === undefined ? [] : schedules.map(history))].join("\n\n"));
  if (schedules.length > 0 && !areKept)
    warn("No orchestrator is keeping these schedules. Start one with: tercet up");
  return EXIT.ok;
}

/** It is the orchestrators' config that counts. This shell's is shown only when none is up. */
async function readSchedules(): Promise<{ schedules: ScheduleView[]; areKept: boolean }> {
  const configured = () =>
    [...orchestrationIn(loadConfig(process.env), process.env).schedules.values()].map(({ terms }) => terms);
  if (hasNoRuns(process.env)) {
    const now = new Date().toISOString();
    const schedules = configured().map((terms) => ({
      ...terms,
      next_at: nextTick(terms, now) ?? null,
      firings: [],
    }));
    return { schedules, areKept: false };
  }
  return Session.use(async ({ client, temporary }) => {
    const areKept =
      !temporary && (await client.fleet()).workers.some(({ service }) => service === "orchestrator");
    return { schedules: await client.schedules(areKept ? undefined : configured()), areKept };
  });
}

function fire(name: string, { detach, json }: SchedulesOptions): Promise<number> {
  return Session.use(async (session) => {
    if (session.temporary) {
      if (detach) throw new InputError(DETACH_NEEDS_A_STACK);
      const setup = readSetup(process.env);
      await checkGoalCanRun(named(name, setup.schedules).goal, setup);
      await session.ensureServices(undefined, setup);
    }
    const runId = await session.client.fire(name, { signal: session.signal });
    await session.ensureServices(runId);
    return followOrDetach(runId, session, { detach, json });
  });
}

function named<T>(name: string, schedules: Map<string, T>): T {
  const found = schedules.get(name);
  if (found) return found;
  throw new InputError(
    `There is no schedule ${quote(name)}. There are: ${[...schedules.keys()].join(", ") || "none"}`,
  );
}

function table(schedules: ScheduleView[]): string {
  const rows = schedules.map(({ name, cron, timezone, next_at, firings }) => {
    const last = firings.find(({ run_id }) => run_id);
    const since = firings[0] === last ? "" : ` (since then: ${firings[0]?.outcome})`;
    return [
      name,
      oneLine(cron),
      timezone,
      next_at ? localTime(next_at, timezone) : "never",
      last ? localTime(last.tick_at, timezone) : "never",
      `${last ? `${last.status ?? last.outcome} ${last.run_id}` : ""}${since}`,
    ];
  });
  return titled(["SCHEDULE", "CRON", "ZONE", "NEXT", "LAST", "LAST RUN"], rows);
}

function history({ timezone, firings }: ScheduleView): string {
  const rows = firings.map(({ tick_at, principal, outcome, status, run_id, reason }) => [
    localTime(tick_at, timezone),
    principal ?? "the clock",
    status ?? outcome,
    run_id ?? oneLine(reason ?? ""),
  ]);
  return rows.length > 0 ? titled(["TICK", "BY", "OUTCOME", ""], rows) : "It has had no tick yet.";
}
