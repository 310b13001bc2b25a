import { randomUUID } from "node:crypto";
import {
  BusError,
  FLEET,
  followSchedule,
  listWorkers,
  loadRun,
  readSchedule,
  send,
  subjects,
  type Transport,
} from "@tercet/bus";
import {
  type Fire,
  type Firing,
  InputError,
  nextTick,
  quote,
  type RunStatus,
  type ScheduleTerms,
  viewOf,
} from "@tercet/contracts";
import type { CommandOptions, Sender } from "./commands.ts";

/** A repository is fetched before its run starts. */
const START_TIMEOUT_MS = 660_000;

export interface ScheduleView extends ScheduleTerms {
  next_at: string | null;
  /** The latest ones, newest first. `status` is its run's, as long as that is kept. */
  firings: (Firing & { status: RunStatus | null })[];
}

/** Those of the orchestrators that are up. */
export async function liveSchedules(bus: Transport): Promise<ScheduleTerms[]> {
  const announced = (await listWorkers(bus)).flatMap(({ schedules = [] }) => schedules);
  return [...new Map(announced.map((terms) => [terms.name, terms])).values()];
}

export async function readScheduleView(bus: Transport, terms: ScheduleTerms): Promise<ScheduleView> {
  const { firings = [] } = (await readSchedule(bus, terms.name)) ?? {};
  const withStatus = firings.toReversed().map(async (firing) => {
    const run = firing.run_id ? (await loadRun(bus, firing.run_id)).run : undefined;
    return { ...firing, status: run ? viewOf(run).status : null };
  });
  return {
    ...terms,
    next_at: nextTick(terms, bus.clock.timestamp()) ?? null,
    firings: await Promise.all(withStatus),
  };
}

function noSuchSchedule(name: string, known: string[]): InputError {
  const others = known.length > 0 ? `There are: ${known.join(", ")}` : "No orchestrator that is up has any.";
  return new InputError(`There is no schedule ${quote(name)}. ${others}`);
}

export async function fireSchedule(
  { bus, principal }: Sender,
  schedule: string,
  { signal = AbortSignal.timeout(START_TIMEOUT_MS) }: CommandOptions,
): Promise<string> {
  const known = (await liveSchedules(bus)).map(({ name }) => name);
  if (!known.includes(schedule)) throw noSuchSchedule(schedule, known);
  const fire: Fire = { command_id: randomUUID(), schedule };
  await send(bus, subjects.command("fire", principal), fire, { owner: FLEET });

  for await (const { firings } of followSchedule(bus, schedule, signal)) {
    const { outcome, run_id, reason } =
      firings.find(({ command_id }) => command_id === fire.command_id) ?? {};
    if (outcome === "skipped") throw new InputError(`Schedule ${schedule} was not fired. ${reason}`);
    if (outcome === "started" && run_id) return run_id;
  }
  throw new BusError(`The run of ${schedule} has not started yet, and still may. Try: tercet schedules`);
}
