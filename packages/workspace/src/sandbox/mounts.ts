import { basename, dirname, join } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import { WORKSPACE_ROOT } from "@tercet/contracts";
import { addHomeFiles } from "../toolchains/home-files.ts";
import {
  isInside,
  listEntries,
  listMatches,
  readStart,
  readStats,
  resolveRealPath,
} from "../toolchains/host-files.ts";
import { INNER_INSTALLATIONS } from "../toolchains/layouts.ts";
import { omitCredentialsIn, showOwnNode, showSystemFiles } from "../toolchains/system-files.ts";
import {
  locateUserToolchains,
  SANDBOX_FOLDERS,
  SANDBOX_HOME,
  type UserToolchains,
} from "../toolchains/user-toolchains.ts";
import { VisibleFiles } from "../toolchains/visible-files.ts";
import type { CommandFolders } from "./command-folders.ts";

const ACCOUNTS_FILE = ".passwd";

/** The sandbox starts empty, so a path that is not named here does not exist in it. */
export function resolveMounts(settings: WorkspaceSettings, folders: CommandFolders): string[] {
  const { root, home, origin, copy: writable = folders, shown = [] } = folders;
  const toolchains = settings.isLocalStack ? locateUserToolchains(origin) : undefined;
  const files = new VisibleFiles(toolchains?.files);
  if (!toolchains) for (const show of [showSystemFiles, showOwnNode]) show(files);
  for (const path of settings.readable)
    for (const folder of [path, ...listMatches(path, INNER_INSTALLATIONS).map(dirname)])
      omitCredentialsIn(files, folder);
  for (const path of settings.readable) {
    files.show(path);
    files.cancelOmission(resolveRealPath(path) ?? path);
  }
  if (toolchains) turnProjectPathsToWorkspace(files, toolchains, root);
  // Java and ssh take the home folder from this file, and not from HOME.
  files.replaceWithLink("/etc/passwd", join(SANDBOX_HOME, ACCOUNTS_FILE));
  addHomeFiles(home, [{ path: ACCOUNTS_FILE, text: readAccountsWithSandboxHome() }]);

  const isFree = (path: string) => !SANDBOX_FOLDERS.some((folder) => isInside(path, folder));
  const { bound, links } = files.listMounts();
  const maskedPaths = settings.hidden
    .flatMap((path) => resolveRealPath(path) ?? [])
    .filter((path) => isFree(path) && bound.some((folder) => isInside(path, folder)));
  return [
    ...bound.filter(isFree).flatMap((path) => ["--ro-bind-try", path, path]),
    ...links.filter(([link]) => isFree(link)).flatMap(([link, target]) => ["--symlink", target, link]),
    // Version managers search upwards from the workspace, so the workspace's own file comes first.
    ...(toolchains?.versionFiles ?? []).flatMap((file) => ["--ro-bind-try", file, `/${basename(file)}`]),
    ...maskedPaths.flatMap((path) =>
      readStats(path)?.isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path],
    ),
    ...["--bind", writable.home, SANDBOX_HOME, "--bind", writable.root, WORKSPACE_ROOT],
    ...shown.flatMap((path) => ["--ro-bind", path, path]),
    ...["--chdir", WORKSPACE_ROOT],
  ];
}

/**
 * Editable installs, `npm link` and scripts all record the path of the user's folder, each in a way of its own. So that
 * path itself leads to the workspace.
 */
function turnProjectPathsToWorkspace(
  files: VisibleFiles,
  { uploaded, projectInstalls }: UserToolchains,
  root: string,
): void {
  const turn = (path: string, source: string) => {
    if (!files.namesOnlyPartsOf(path)) return files.replaceWithLink(path, join(WORKSPACE_ROOT, source));
    // A link cannot hold a mount, such as the project's own .venv. So this folder gets a link for each entry.
    files.omit(path);
    const folder = join(root, source);
    for (const { name } of resolveRealPath(folder) === folder ? listEntries(folder) : []) {
      const child = join(path, name);
      if (files.namesOnlyPartsOf(child) || !files.namesAnythingIn(child)) turn(child, join(source, name));
    }
  };
  if (uploaded) turn(uploaded, ".");
  for (const { installedAt, source } of projectInstalls)
    if (source === undefined) files.omit(installedAt);
    else turn(installedAt, source);
}

function readAccountsWithSandboxHome(): string {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const accounts = readStart("/etc/passwd").split("\n");
  const isOwn = (line: string) => line.split(":")[2] === String(uid);
  const name = accounts.find(isOwn)?.split(":")[0] ?? "tercet";
  const others = accounts.filter((line) => !isOwn(line));
  return [`${name}:x:${uid}:${gid}::${SANDBOX_HOME}:/bin/sh`, ...others].join("\n");
}
