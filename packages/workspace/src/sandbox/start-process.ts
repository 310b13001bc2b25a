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
import { requireProgramOnPath } from "../toolchains/host-files.ts";
import type { CommandFolders } from "./command-folders.ts";
import { withInheritedDescriptorsReplaced } from "./inherited-descriptors.ts";
import type { Loopback } from "./loopback.ts";
import { resolveMounts } from "./mounts.ts";

/** Bubblewrap writes the id of the sandbox's first process here. */
const INFO_DESCRIPTOR = 4;

/**
 * Without bubblewrap, nothing would end a command whose service is killed. So a watcher waits on a pipe from the service,
 * and ends the command's group when the pipe closes.
 */
const END_WITH_SERVICE_SCRIPT = ["( (read -r _; kill -KILL 0) <&3 >/dev/null 2>&1 & )", "exec 3<&-"];

interface ProcessOptions {
  folders: CommandFolders;
  variables: Record<string, string>;
  sharesNetwork: boolean;
  loopback: Loopback | undefined;
  hasInput: boolean;
  registries: RegistryAccess | undefined;
}

/** Starts a command in a process group of its own, under bubblewrap unless the settings turn the sandbox off. */
export function startProcess(
  command: string,
  settings: WorkspaceSettings,
  { folders, variables, sharesNetwork, loopback, hasInput, registries }: ProcessOptions,
): { child: ChildProcess; listProcesses(): CommandProcesses } {
  const script = [
    "exec 2>&1",
    PREFER_AS_VICTIM_SCRIPT,
    ...(settings.sandbox ? [] : END_WITH_SERVICE_SCRIPT),
    ...(registries?.script ?? []),
    'exec /bin/sh -c "$0"',
  ];
  const shellArguments = ["-c", script.join("\n"), command];
  const options = { env: variables, detached: true };
  const input = hasInput ? "pipe" : "ignore";
  if (!settings.sandbox) {
    const child = spawn("/bin/sh", shellArguments, {
      ...options,
      cwd: folders.root,
      stdio: [input, "pipe", "pipe", "pipe"],
    });
    return { child, listProcesses: () => (child.pid ? listSessionProcesses(child.pid) : NO_PROCESSES) };
  }

  const bubblewrapArguments = [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(sharesNetwork || loopback ? ["--share-net"] : []),
    ...["--info-fd", String(INFO_DESCRIPTOR), "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...resolveMounts(settings, folders),
    ...(registries?.mounts ?? []),
    ...["--remount-ro", "/", "--", "/bin/sh", ...shellArguments],
  ];
  // Bubblewrap itself is outside the sandbox. So neither the command's PATH, nor a relative path in a variable
  // such as LD_LIBRARY_PATH, may lead it to a file of the workspace.
  const bubblewrap = { program: requireProgramOnPath("bwrap"), args: bubblewrapArguments };
  const { program, args } = loopback?.entering(bubblewrap) ?? bubblewrap;
  const child = spawn(program, args, {
    ...options,
    cwd: "/",
    stdio: withInheritedDescriptorsReplaced<"ignore" | "pipe" | "ipc">([
      input,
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
