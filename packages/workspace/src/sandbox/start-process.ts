import { type ChildProcess, spawn } from "node:child_process";
import type { WorkspaceSettings } from "@tercet/config";
import { PREFER_AS_VICTIM_SCRIPT } from "../limits/limit-watch.ts";
import {
  type CommandProcesses,
  listSandboxProcesses,
  listSessionProcesses,
  NO_PROCESSES,
} from "../limits/processes.ts";
import type { RegistryAccess } from "../network/registry-access.ts";
import type { CommandFolders } from "./command-folders.ts";
import { resolveMounts } from "./mounts.ts";

/** Bubblewrap writes the id of the sandbox's first process here. */
const INFO_DESCRIPTOR = 4;

interface ProcessOptions {
  folders: CommandFolders;
  variables: Record<string, string>;
  sharesNetwork: boolean;
  registries: RegistryAccess | undefined;
}

/** Starts a command in a process group of its own, under bubblewrap unless the settings turn the sandbox off. */
export function startProcess(
  command: string,
  settings: WorkspaceSettings,
  { folders, variables, sharesNetwork, registries }: ProcessOptions,
): { child: ChildProcess; listProcesses(): CommandProcesses } {
  const script = [
    "exec 2>&1",
    PREFER_AS_VICTIM_SCRIPT,
    ...(registries?.script ?? []),
    'exec /bin/sh -c "$0"',
  ];
  const shellArguments = ["-c", script.join("\n"), command];
  const options = { cwd: folders.root, env: variables, detached: true };
  if (!settings.sandbox) {
    const child = spawn("/bin/sh", shellArguments, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    return { child, listProcesses: () => (child.pid ? listSessionProcesses(child.pid) : NO_PROCESSES) };
  }

  const bubblewrapArguments = [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(sharesNetwork ? ["--share-net"] : []),
    ...["--info-fd", String(INFO_DESCRIPTOR), "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...resolveMounts(settings, folders),
    ...(registries?.mounts ?? []),
    ...["--remount-ro", "/", "--", "/bin/sh", ...shellArguments],
  ];
  const child = spawn("bwrap", bubblewrapArguments, {
    ...options,
    stdio: ["ignore", "pipe", "pipe", registries?.serve ? "ipc" : "ignore", "pipe"],
  });
  registries?.serve?.(child);
  let info = "";
  child.stdio[INFO_DESCRIPTOR]?.on("data", (chunk) => {
    info += chunk;
  });
  const listProcesses = () => {
    const firstPid = /"child-pid": *(\d+)\D/.exec(info)?.[1];
    return firstPid ? listSandboxProcesses(Number(firstPid)) : NO_PROCESSES;
  };
  return { child, listProcesses };
}
