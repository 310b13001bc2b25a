import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { readdir, readlink, stat } from "node:fs/promises";
import { unlessUnreadable } from "@tercet/base";
import { sumOf } from "./sizes.ts";

/** Where a running command's use of the machine can be read. */
export interface CommandProcesses {
  /** Each process's folder in a /proc. */
  folders: string[];
  /** The command's own file systems whose files are kept in memory. */
  memoryFileSystems: string[];
}

export const NO_PROCESSES: CommandProcesses = { folders: [], memoryFileSystems: [] };

/** Processes end at any moment, and their entries in /proc go with them. */
const listProcessFolders = (proc: string) =>
  (unlessUnreadable(() => readdirSync(proc)) ?? [])
    .filter((name) => /^\d+$/.test(name))
    .map((name) => `${proc}/${name}`);

/** A sandbox's own /proc lists all of its processes, however they were started, and no others. */
export function listSandboxProcesses(firstPid: number): CommandProcesses {
  const [first, root] = [`/proc/${firstPid}`, `/proc/${firstPid}/root`];
  // Until bubblewrap has changed the root, these paths lead to the machine's own /proc and /tmp.
  const isReady = unlessUnreadable(
    () => readlinkSync(`${root}/proc/1/ns/pid`) === readlinkSync(`${first}/ns/pid`),
  );
  if (!isReady) return NO_PROCESSES;
  const mounts = unlessUnreadable(() => readFileSync(`${first}/mountinfo`, "utf8")) ?? "";
  const writableTmpfs = mounts.matchAll(/^\S+ \S+ \S+ \/ (\S+) rw\b.* - tmpfs /gm);
  return {
    folders: listProcessFolders(`${root}/proc`),
    memoryFileSystems: [...new Set([...writableTmpfs].map(([, path]) => `${root}${path}`))],
  };
}

/** Without a sandbox, a command's processes are those of its session. A system with no /proc gives none. */
export function listSessionProcesses(leaderPid: number): CommandProcesses {
  const readSession = (folder: string) => {
    const line = unlessUnreadable(() => readFileSync(`${folder}/stat`, "utf8")) ?? "";
    const [_state, _parent, _group, session] = line.slice(line.lastIndexOf(")") + 2).split(" ");
    return Number(session);
  };
  const folders = listProcessFolders("/proc").filter((folder) => readSession(folder) === leaderPid);
  return { folders, memoryFileSystems: [] };
}

/** Adds up the files that are open but have no name, on these devices. No listing of a folder shows them. */
export async function measureUnnamedFiles({ folders }: CommandProcesses, devices: number[]): Promise<number> {
  const sizes = new Map<string, number>();
  const measure = async (link: string) => {
    if (!(await readlink(link)).endsWith(" (deleted)")) return;
    const { dev, ino, nlink, blocks } = await stat(link);
    if (nlink === 0 && devices.includes(dev)) sizes.set(`${dev} ${ino}`, blocks * 512);
  };
  for (const folder of folders) {
    const descriptors = await readdir(`${folder}/fd`).catch(() => []);
    await Promise.allSettled(descriptors.map((descriptor) => measure(`${folder}/fd/${descriptor}`)));
  }
  return sumOf([...sizes.values()]);
}
