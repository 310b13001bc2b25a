import { randomUUID } from "node:crypto";
import { InputError, quote } from "@tercet/base";
import {
  BusError,
  followSchedule,
  listWorkers,
  loadRun,
  readSchedule,
  SHARED_BLOB_OWNER,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { nextTick } from "@tercet/config";
import type { FireCommand, Firing, RunStatus, ScheduleSettings } from "@tercet/contracts";
import { runViewOf } from "@tercet/run";
import type { CommandOptions, CommandSender } from "../commands/send-command.ts";

/** This wait is long, because the orchestrator fetches a schedule's repository before it starts the run. */
const START_TIMEOUT_MS = 660_000;

export interface ScheduleView extends ScheduleSettings {
  next_at: string | null;
  /** The latest firings, newest first. `status` is the status of the firing's run, or null if no such run is stored. */
  firings: (Firing & { status: RunStatus | null })[];
}

/** Each running orchestrator announces its schedules in its presence. */
export async function listAnnouncedSchedules(bus: Transport): Promise<ScheduleSettings[]> {
  const schedules = (await listWorkers(bus)).flatMap(({ schedules = [] }) => schedules);
  return [...new Map(schedules.map((settings) => [settings.name, settings])).values()];
}

export async function listScheduleViews(
  bus: Transport,
  givenSchedules?: ScheduleSettings[],
): Promise<ScheduleView[]> {
  const schedules = givenSchedules ?? (await listAnnouncedSchedules(bus));
  return Promise.all(schedules.map((settings) => readScheduleView(bus, settings)));
}

async function readScheduleView(bus: Transport, settings: ScheduleSettings): Promise<ScheduleView> {
  const { firings = [] } = (await readSchedule(bus, settings.name)) ?? {};
  const firingsWithStatus = firings.toReversed().map(async (firing) => {
    const run = firing.run_id ? (await loadRun(bus, firing.run_id)).run : undefined;
    return { ...firing, status: run ? runViewOf(run).status : null };
  });
  return {
    ...settings,
    next_at: nextTick(settings, bus.clock.timestamp()) ?? null,
    firings: await Promise.all(firingsWithStatus),
  };
}

function noSuchScheduleError(name: string, knownNames: string[]): InputError {
  const others =
    knownNames.length > 0 ? `There are: ${knownNames.join(", ")}` : "No orchestrator that is up has any.";
  return new InputError(`There is no schedule ${quote(name)}. ${others}`);
}

export async function fireSchedule(
  { bus, principal }: CommandSender,
  schedule: string,
  { signal = AbortSignal.timeout(START_TIMEOUT_MS) }: CommandOptions,
): Promise<string> {
  const knownNames = (await listAnnouncedSchedules(bus)).map(({ name }) => name);
  if (!knownNames.includes(schedule)) throw noSuchScheduleError(schedule, knownNames);
  const fire: FireCommand = { command_id: randomUUID(), schedule };
  await sendJson(bus, subjects.command("fire", principal), fire, { owner: SHARED_BLOB_OWNER });

  for await (const { firings } of followSchedule(bus, schedule, signal)) {
    const { outcome, run_id, reason } =
      firings.find(({ command_id }) => command_id === fire.command_id) ?? {};
    if (outcome === "skipped") throw new InputError(`Schedule ${schedule} was not fired. ${reason}`);
    if (outcome === "started" && run_id) return run_id;
  }
  throw new BusError(`The run of ${schedule} has not started yet, and still may. Try: tercet schedules`);
}
