import { LONGEST_TIMER_MS, messageOf, sleep } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import type { CommandFolders } from "../sandbox/command-folders.ts";
import { DiskUse } from "./disk.ts";
import { checkMemory } from "./memory.ts";
import type { Overrun } from "./overrun.ts";
import { type CommandProcesses, NO_PROCESSES } from "./processes.ts";

const CHECK_INTERVAL_MS = 50;
const LONGEST_INTERVAL_MS = 250;

/** If the machine runs out of memory between two checks, this has the kernel end the command, and not a service. */
export const PREFER_AS_VICTIM_SCRIPT = "{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null";

type Check = () => Promise<Overrun | undefined> | Overrun | undefined;

/**
 * Holds one command to its limits of time, memory and disk. The kernel's own limits for a group of processes
 * need rights that an ordinary user often lacks, so the command is measured while it runs.
 */
export class LimitWatch {
  readonly #settings: WorkspaceSettings;
  readonly #disk: DiskUse;
  readonly #ended = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #overrun: Overrun | undefined;

  /** Is made before the command starts, in order to note the disk's free space. */
  constructor(settings: WorkspaceSettings, folders: CommandFolders) {
    this.#settings = settings;
    this.#disk = new DiskUse(folders, settings.max_disk);
  }

  start(listProcesses: () => CommandProcesses, stopCommand: () => void): void {
    const { timeout, max_memory } = this.#settings;
    const { signal } = this.#ended;
    const stopWith = (overrun: Overrun | undefined) => {
      if (!overrun || signal.aborted) return;
      this.#overrun = overrun;
      this.stop();
      stopCommand();
    };
    this.#timer = setTimeout(
      () => stopWith({ limit: "time", ending: `was stopped at its time limit of ${timeout / 1000} s` }),
      Math.min(timeout, LONGEST_TIMER_MS),
    );
    // Each check has a loop of its own, so that a slow one does not hold the others up.
    const checks: Check[] = [
      () => this.#disk.checkFreeSpace(),
      () => this.#disk.checkSize(listProcesses, signal),
      () => (Number.isFinite(max_memory) ? checkMemory(listProcesses(), max_memory) : undefined),
    ];
    for (const check of checks) void repeatUntilAborted(async () => stopWith(await runCheck(check)), signal);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#ended.abort();
  }

  /** Gives an overrun if a limit was passed. Files outlast their command, so the disk is checked once more. */
  async finish(signal: AbortSignal): Promise<Overrun | undefined> {
    const checkDisk = () => this.#disk.checkFreeSpace() ?? this.#disk.checkSize(() => NO_PROCESSES, signal);
    return this.#overrun ?? runCheck(checkDisk);
  }
}

async function runCheck(check: Check): Promise<Overrun | undefined> {
  try {
    return await check();
  } catch (error) {
    return { ending: `was stopped because its limits could not be checked (${messageOf(error)})` };
  }
}

async function repeatUntilAborted(action: () => Promise<void>, signal: AbortSignal): Promise<void> {
  await sleep(CHECK_INTERVAL_MS, signal);
  while (!signal.aborted) {
    const startedAt = performance.now();
    await action();
    // A check of thousands of processes is slow, and the service has other work.
    const pauseMs = Math.min((performance.now() - startedAt) * 4, LONGEST_INTERVAL_MS);
    await sleep(Math.max(pauseMs, CHECK_INTERVAL_MS), signal);
  }
}
