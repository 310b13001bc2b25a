import { type ChildProcess, spawn } from "node:child_process";
import { delimiter, isAbsolute, join } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import { PREFER_AS_VICTIM_SCRIPT } from "../limits/limit-watch.ts";
import {
  type CommandProcesses,
  listSandboxProcesses,
  listSessionProcesses,
  NO_PROCESSES,
} from "../limits/processes.ts";
import type { RegistryAccess } from "../network/registry-access.ts";
import { probeIsProgram } from "../toolchains/host-files.ts";
import type { CommandFolders } from "./command-folders.ts";
import { withInheritedDescriptorsReplaced } from "./inherited-descriptors.ts";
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
  const options = { env: variables, detached: true };
  if (!settings.sandbox) {
    const child = spawn("/bin/sh", shellArguments, {
      ...options,
      cwd: folders.root,
      stdio: ["ignore", "pipe", "pipe"],
    });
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
  // Bubblewrap itself is outside the sandbox. So neither the command's PATH, nor a relative path in a variable
  // such as LD_LIBRARY_PATH, may lead it to a file of the workspace.
  const child = spawn(locateBubblewrap(), bubblewrapArguments, {
    ...options,
    cwd: "/",
    stdio: withInheritedDescriptorsReplaced<"ignore" | "pipe" | "ipc">([
      "ignore",
      "pipe",
      "pipe",
      registries?.serve ? "ipc" : "ignore",
      "pipe",
    ]),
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

function locateBubblewrap(): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const program = folders.map((folder) => join(folder, "bwrap")).find(probeIsProgram);
  if (!program) throw new Error("bwrap is not on the PATH");
  return program;
}
