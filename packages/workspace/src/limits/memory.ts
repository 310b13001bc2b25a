import { readFileSync, statfsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { unlessUnreadable } from "@tercet/base";
import type { Overrun } from "./overrun.ts";
import type { CommandProcesses } from "./processes.ts";
import { describeSize, KIB, sumOf } from "./sizes.ts";

/** About what the kernel needs for a file in memory, even an empty one. */
const BYTES_PER_FILE = KIB;

// Reserved address space and the pages of files on disk cost the machine nothing that it cannot take back.
const WHOLE_PAGES = /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB/gm;
const SHARE_OF_PAGES = /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+) kB/gm;

const bytesIn = (text: string, fields: RegExp) =>
  sumOf([...text.matchAll(fields)].map(([, kibibytes]) => Number(kibibytes) * KIB));

/** Gives an overrun if its processes and its files in memory are together over the limit. */
export async function checkMemory(
  { folders, memoryFileSystems }: CommandProcesses,
  limit: number,
): Promise<Overrun | undefined> {
  const files = sumOf(memoryFileSystems.map(measureFileSystem));
  if (files + sumOf(folders.map(measureWholePages)) <= limit) return undefined;
  // Forked processes share pages, which that sum counts many times. The exact share is much slower to read.
  const processes = sumOf(await Promise.all(folders.map(measureShareOfPages)));
  if (files + processes <= limit) return undefined;
  const cause = files > processes ? ", which includes its files in /tmp and /dev/shm" : "";
  return {
    limit: "memory",
    ending: `was stopped at its memory limit of ${describeSize(limit)}${cause} (workspace.max_memory in the config raises it)`,
  };
}

function measureFileSystem(path: string): number {
  const space = unlessUnreadable(() => statfsSync(path));
  if (!space) return 0;
  return (space.blocks - space.bfree) * space.bsize + (space.files - space.ffree) * BYTES_PER_FILE;
}

const measureWholePages = (folder: string) =>
  bytesIn(unlessUnreadable(() => readFileSync(`${folder}/status`, "utf8")) ?? "", WHOLE_PAGES);

/** A process may forbid this reading, and is then charged for all of its pages. */
async function measureShareOfPages(folder: string): Promise<number> {
  const text = await readFile(`${folder}/smaps_rollup`, "utf8").catch(() => "");
  return bytesIn(text, SHARE_OF_PAGES) || measureWholePages(folder);
}
