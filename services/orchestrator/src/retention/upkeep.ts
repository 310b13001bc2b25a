import type { PeriodicJob, ServiceContext } from "@tercet/runtime";
import { MARKER_KINDS, type MarkerKind, removeLateMarkers } from "../markers/open-markers.ts";
import type { OtherConfigs } from "../messages/other-configs.ts";
import type { Runs } from "../runs/runs.ts";
import { RetentionSweeper } from "./retention-sweeper.ts";

const LATE_MARKER_INTERVAL_MS = 10_000;

interface UpkeepDeps extends Pick<ServiceContext, "bus" | "log" | "signal"> {
  runs: Pick<Runs, "load">;
  otherConfigs: Pick<OtherConfigs, "probeIsFirstOfItsConfig">;
  retentionMs: number;
  /** Asked before each sweep, because a command with a longer retention may join a local stack at any time. */
  readLeastRetentionMs(): number;
}

/**
 * The jobs that remove what is old or was stored too late. Several orchestrators would only repeat each other's work, so
 * of those with one config, only one does them. It does no harm if two think that they are the one.
 */
export function upkeepJobs(deps: UpkeepDeps): PeriodicJob[] {
  return [retentionJob(deps), ...MARKER_KINDS.map((kind) => lateMarkerJob(kind, deps))];
}

function retentionJob({
  bus,
  log,
  signal,
  otherConfigs,
  retentionMs,
  readLeastRetentionMs,
}: UpkeepDeps): PeriodicJob {
  const sweeper = new RetentionSweeper(bus);
  // It only grows, because a config file may be missing for a while, as when another branch is checked out.
  let longestMs = retentionMs;
  return {
    everyMs: Math.min(Math.max(retentionMs / 10, 500), 600_000),
    async run() {
      const nowMs = bus.clock.now();
      longestMs = Math.max(longestMs, readLeastRetentionMs());
      if (!(await otherConfigs.probeIsFirstOfItsConfig())) return;
      const removed = await sweeper.sweep(nowMs - longestMs, signal);
      if (removed > 0) log.info({ removed }, "removed runs that were past their retention");
    },
  };
}

function lateMarkerJob(kind: MarkerKind, { bus, runs, otherConfigs }: UpkeepDeps): PeriodicJob {
  let cursor: number | undefined;
  let wasFirst = false;
  return {
    everyMs: LATE_MARKER_INTERVAL_MS,
    async run() {
      cursor ??= (await bus.readStreamState(kind.subjectOf("*", "*"))).last_sequence;
      const isFirst = await otherConfigs.probeIsFirstOfItsConfig();
      // A new orchestrator begins with the markers that are stored after its start, so the one before it makes a last pass.
      if (isFirst || wasFirst)
        cursor = await removeLateMarkers(bus, (runId) => runs.load(runId), kind, cursor);
      wasFirst = isFirst;
    },
  };
}
