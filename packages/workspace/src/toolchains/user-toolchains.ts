import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { Environment } from "@tercet/base";
import { homeOf } from "@tercet/config";
import { WORKSPACE_ROOT } from "@tercet/contracts";
import { isInside, listMatches, readStats, resolveRealPath } from "./host-files.ts";
import { listProjectInstalls, type ProjectInstall } from "./python-installs.ts";
import { SYSTEM_FOLDERS, showSystemFiles } from "./system-files.ts";
import { ToolchainFinder } from "./toolchain-finder.ts";
import { addVersionManagers, type HomeFile, listVersionFiles } from "./version-managers.ts";
import { VisibleFiles } from "./visible-files.ts";

/** Where commands find their own home folder. */
export const SANDBOX_HOME = "/home/tercet";

/** The sandbox has folders of its own at these paths, so this machine's cannot be shown there. */
export const SANDBOX_FOLDERS = [WORKSPACE_ROOT, SANDBOX_HOME, "/proc", "/dev"];

/** These variables choose a version, and so hold no secret. */
const VERSION_VARIABLE = /^((PY|RB|NOD|GO|J)ENV|(ASDF|MISE)_\w+)_VERSION$|^GOTOOLCHAIN$/;
/** These variables name an installation, which need not be on the PATH. */
const PREFIX_VARIABLES = ["JAVA_HOME", "GOROOT", "CONDA_PREFIX"];

/** A search reads every folder of the PATH, so its result serves the commands that follow soon after it. */
const REUSE_MS = 30_000;

/** What a local stack's commands are given from the machine of the person who started the stack. */
export interface UserToolchains {
  files: VisibleFiles;
  /** The folders of the user's PATH, in their order. */
  path: string[];
  variables: Environment;
  homeFiles: HomeFile[];
  versionFiles: string[];
  /** The active virtual environment, or conda's unless it is `base`. */
  activeEnvironment: string | undefined;
  /** The uploaded folder, if it is a project's folder on this machine. */
  uploaded: string | undefined;
  projectInstalls: ProjectInstall[];
}

const recentSearches = new Map<string, UserToolchains>();

/** The client's word about `origin` can hide files or turn paths to the workspace. It shows only files that name versions. */
export function locateUserToolchains(
  origin: string | undefined,
  env: Environment = process.env,
): UserToolchains {
  const key = JSON.stringify([origin, env]);
  const recent = recentSearches.get(key);
  if (recent) return recent;
  const toolchains = search(origin, env);
  recentSearches.set(key, toolchains);
  setTimeout(() => recentSearches.delete(key), REUSE_MS).unref();
  return toolchains;
}

function search(origin: string | undefined, env: Environment): UserToolchains {
  const givenHome = resolve(homeOf(env));
  const home = resolveRealPath(givenHome) ?? givenHome;
  const uploaded = origin !== undefined && probeIsProjectFolder(origin, home) ? origin : undefined;
  const path = listPathFolders(env, { home, uploaded });
  const activeEnvironment = locateActiveEnvironment(env, path);
  const files = new VisibleFiles();
  showSystemFiles(files);
  const finder = new ToolchainFinder(files, {
    home,
    uploaded,
    activeEnvironment: activeEnvironment && resolveRealPath(activeEnvironment),
  });
  const prefixVariables = PREFIX_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  const otherPrefixes = [activeEnvironment ?? [], prefixVariables.map(([, prefix]) => prefix)].flat();
  for (const folder of [...path, ...otherPrefixes.map((prefix) => join(prefix, "bin"))])
    finder.addProgramFolder(folder);
  finder.addProgram(process.execPath);
  files.show(process.execPath);
  const managers = addVersionManagers({ env, home, uploaded, path, finder });
  const gemFolders = [...finder.prefixes].filter((prefix) => readStats(join(prefix, "specifications")));
  const isVirtualEnvironment = activeEnvironment && activeEnvironment !== env.CONDA_PREFIX;
  const variables = Object.fromEntries([
    ...Object.entries(env).filter(([name]) => VERSION_VARIABLE.test(name)),
    ...prefixVariables,
    ...managers.flatMap(({ variables = {} }) => Object.entries(variables)),
    ["VIRTUAL_ENV", isVirtualEnvironment ? activeEnvironment : undefined],
    // With a separator at the end, Ruby adds its usual folders.
    ["GEM_PATH", gemFolders.map((folder) => folder + delimiter).join("") || undefined],
  ]);
  return {
    files,
    path,
    variables,
    homeFiles: managers.flatMap(({ homeFiles = [] }) => homeFiles),
    versionFiles: uploaded ? listVersionFiles(uploaded) : [],
    activeEnvironment,
    uploaded,
    projectInstalls: uploaded
      ? listProjectInstalls([...finder.prefixes, join(home, ".local")], uploaded)
      : [],
  };
}

/** A folder that holds the system or the home folder cannot give way to the workspace, or no toolchain would be left. */
function probeIsProjectFolder(folder: string, home: string): boolean {
  return (
    resolveRealPath(folder) === folder &&
    readStats(folder)?.isDirectory() === true &&
    ![
      home,
      SANDBOX_HOME,
      "/etc",
      "/run",
      "/tmp",
      "/usr/bin",
      "/usr/lib",
      "/usr/local",
      ...SYSTEM_FOLDERS,
    ].some((path) => isInside(path, folder))
  );
}

function listPathFolders(
  env: Environment,
  { home, uploaded }: { home: string; uploaded?: string },
): string[] {
  // A relative folder would be looked up in the workspace, even for the program that starts the sandbox.
  const folders = (env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => resolve(folder));
  return [...new Set(folders)].filter((folder) => {
    const realPath = resolveRealPath(folder) ?? folder;
    if (uploaded && isInside(realPath, uploaded)) return true;
    // npx adds the node_modules of every folder above the current one, and those belong to other projects.
    const isOtherProjects = folder.endsWith("/node_modules/.bin") && !folder.includes("/global/");
    const isWindowsDrive = env.WSL_DISTRO_NAME !== undefined && /^\/mnt\/[a-z]\//.test(folder);
    return !isOtherProjects && !isWindowsDrive && !isInside(home, realPath);
  });
}

/** An environment is also active if its `bin` was only put on the PATH. */
function locateActiveEnvironment(env: Environment, path: string[]): string | undefined {
  const [firstPython] = path.flatMap((folder) => listMatches(folder, ["python3", "python"]));
  const candidates = [
    [env.VIRTUAL_ENV, "pyvenv.cfg"],
    [firstPython && dirname(dirname(firstPython)), "pyvenv.cfg"],
    [env.CONDA_DEFAULT_ENV === "base" ? undefined : env.CONDA_PREFIX, "bin/python"],
  ] as const;
  const [folder] =
    candidates.find(
      ([folder, marker]) =>
        folder &&
        isAbsolute(folder) &&
        readStats(join(folder, marker)) &&
        !SANDBOX_FOLDERS.some((taken) => isInside(folder, taken)),
    ) ?? [];
  return folder && resolve(folder);
}
