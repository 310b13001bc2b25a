import { spawn } from "node:child_process";
import { once } from "node:events";
import { type StatsFs, statfsSync, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Overrun } from "./overrun.ts";
import { type CommandProcesses, measureUnnamedFiles } from "./processes.ts";
import { describeSize, GIB, KIB, MIB, sumOf } from "./sizes.ts";

const RESERVED_BYTES = GIB;
const RESERVED_FILES = 50_000;
const SHORTEST_PAUSE_MS = 2_000;
/** Measuring a large folder is slow, so the pause after it is this many times as long as it took. */
const PAUSE_FACTOR = 10;

type Space = Pick<StatsFs, "bavail" | "bsize" | "ffree">;

const freeBytesOf = ({ bavail, bsize }: Space) => bavail * bsize;

/** On a disk that was nearly full already, a command may still take half of what was left. */
export const isNearlyFull = (atStart: Space, now: Space) =>
  freeBytesOf(now) < Math.min(RESERVED_BYTES, freeBytesOf(atStart) / 2) ||
  now.ffree < Math.min(RESERVED_FILES, atStart.ffree / 2);

/**
 * Follows the size of one command's folders, which are on one disk. The disk's free space takes microseconds
 * to read, and so decides when the folders are worth measuring. Other programs change it too, so it never
 * decides that the limit was passed.
 */
export class DiskUse {
  readonly #root: string;
  readonly #folders: string[];
  readonly #limit: number;
  readonly #spaceAtStart: Space;
  #lastFreeBytes: number;
  #bytesTakenFromDisk = 0;
  #measured: { bytes: number; bytesTakenFromDisk: number } | undefined;
  #nextMeasurementAt = performance.now() + SHORTEST_PAUSE_MS;

  constructor({ root, home }: { root: string; home: string }, limit: number) {
    this.#root = root;
    this.#folders = [...new Set([root, home])];
    this.#limit = limit;
    this.#spaceAtStart = statfsSync(root);
    this.#lastFreeBytes = freeBytesOf(this.#spaceAtStart);
  }

  /** Gives an overrun if the disk is nearly full. */
  checkFreeSpace(): Overrun | undefined {
    const space = statfsSync(this.#root);
    this.#bytesTakenFromDisk += Math.max(0, this.#lastFreeBytes - freeBytesOf(space));
    this.#lastFreeBytes = freeBytesOf(space);
    if (!isNearlyFull(this.#spaceAtStart, space)) return undefined;
    return {
      limit: "disk",
      ending:
        "was stopped because the machine's disk is nearly full (free some of it, or give the service a TMPDIR on a larger disk)",
    };
  }

  /** Gives an overrun if its folders are over the limit. */
  async checkSize(listProcesses: () => CommandProcesses, signal: AbortSignal): Promise<Overrun | undefined> {
    if (!Number.isFinite(this.#limit)) return undefined;
    const [earlier, bytesTakenFromDisk] = [this.#measured, this.#bytesTakenFromDisk];
    const roomBytes = Math.max(this.#limit - (earlier?.bytes ?? this.#limit), this.#slackBytes);
    const mayHavePassed = bytesTakenFromDisk - (earlier?.bytesTakenFromDisk ?? 0) > roomBytes;
    const startedAt = performance.now();
    if (!mayHavePassed && startedAt < this.#nextMeasurementAt) return undefined;

    const devices = [statSync(this.#root).dev];
    const bytes =
      (await measureFolders(this.#folders, signal)) + (await measureUnnamedFiles(listProcesses(), devices));
    const endedAt = performance.now();
    this.#measured = { bytes, bytesTakenFromDisk };
    this.#nextMeasurementAt = endedAt + Math.max(SHORTEST_PAUSE_MS, (endedAt - startedAt) * PAUSE_FACTOR);
    if (bytes <= this.#limit) return undefined;
    return {
      limit: "disk",
      ending: `was stopped at its disk limit of ${describeSize(this.#limit)} for the workspace and the home folder (workspace.max_disk in the config raises it)`,
    };
  }

  get #slackBytes(): number {
    return Math.min(this.#limit / 16, 16 * MIB);
  }
}

/** `du` fails if a file goes while it counts, but still gives the total of the rest. */
export async function measureFolders(folders: string[], signal?: AbortSignal): Promise<number> {
  const du = spawn("du", ["-sk", "--", ...folders], { stdio: ["ignore", "pipe", "ignore"], signal });
  const [lines] = await Promise.all([text(du.stdout), once(du, "close")]);
  return sumOf([...lines.matchAll(/^\d+/gm)].map(([kibibytes]) => Number(kibibytes) * KIB));
}
