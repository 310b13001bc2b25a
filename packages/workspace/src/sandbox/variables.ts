import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import type { Environment } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import { WORKSPACE_ROOT } from "@tercet/contracts";
import { addHomeFiles } from "../toolchains/home-files.ts";
import { isInside, listMatches, resolveRealPath } from "../toolchains/host-files.ts";
import { locateUserToolchains, SANDBOX_HOME, type UserToolchains } from "../toolchains/user-toolchains.ts";
import type { CommandFolders } from "./command-folders.ts";

const WORKSPACE_ENVIRONMENTS = [".venv", "venv"];
/** Where setup's installers put programs, in the command's home folder. */
const HOME_PROGRAM_FOLDERS = [".local/bin", ".cargo/bin", "go/bin"];

/** The workspace and the home folder are separate mounts, so by default pnpm would put its store among the project's files. */
const PNPM_SETTINGS = [
  { path: ".config/pnpm/rc", text: "store-dir=~/.local/share/pnpm/store\nupdate-notifier=false\n" },
  {
    path: ".config/pnpm/config.yaml",
    text: "storeDir: ~/.local/share/pnpm/store\nverifyDepsBeforeRun: false\n",
  },
];

/** The environment that every command starts with. Also adds the files that toolchains look for in the home folder. */
export function resolveVariables(
  { sandbox, isLocalStack }: WorkspaceSettings,
  folders: CommandFolders,
): Record<string, string> {
  const [root, home] = sandbox ? [WORKSPACE_ROOT, SANDBOX_HOME] : [folders.root, folders.home];
  const toolchains = isLocalStack ? locateUserToolchains(folders.origin) : undefined;
  addHomeFiles(folders.home, [...PNPM_SETTINGS, ...(toolchains?.homeFiles ?? [])]);
  const ownEnvironment = locateEnvironmentInWorkspace(folders.root, toolchains);
  const nodeFolder = dirname(process.execPath);
  const path = [
    ...(ownEnvironment ? [join(root, ownEnvironment, "bin")] : []),
    ...HOME_PROGRAM_FOLDERS.map((folder) => join(home, folder)),
    ...(toolchains
      ? [...toolchains.path.map((folder) => pathInWorkspace(folder, root, toolchains)), nodeFolder]
      : [nodeFolder, ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute)]),
    join(root, "node_modules/.bin"),
  ];
  const variables: Environment = {
    ...toolchains?.variables,
    ...(toolchains && resolveImportPaths(toolchains, { root, sandbox })),
    ...(ownEnvironment && { VIRTUAL_ENV: join(root, ownEnvironment) }),
    // `uv run` would install the project again, which needs the network and an environment that can be written to.
    ...((ownEnvironment || toolchains?.activeEnvironment) && { UV_NO_SYNC: "1" }),
    // Corepack would add a line to package.json, which would then count as a step's change.
    COREPACK_ENABLE_AUTO_PIN: "0",
    npm_config_update_notifier: "false",
    // Python takes a file of the same size and second for unchanged, and its caches could count as a step's changes.
    PYTHONDONTWRITEBYTECODE: "1",
    PATH: [...new Set(path)].join(delimiter),
    HOME: home,
    LANG: "C.UTF-8",
  };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

/** The name of a virtual environment that setup or a step has made in the workspace. */
function locateEnvironmentInWorkspace(
  root: string,
  toolchains: UserToolchains | undefined,
): string | undefined {
  const active = toolchains?.activeEnvironment && resolveRealPath(toolchains.activeEnvironment);
  return WORKSPACE_ENVIRONMENTS.find(
    (name) =>
      listMatches(root, [`${name}/pyvenv.cfg`]).length > 0 && resolveRealPath(join(root, name)) !== active,
  );
}

/** Gives a path in the uploaded folder as the same path in the workspace, and any other path as it is. */
function pathInWorkspace(
  path: string,
  root: string,
  { uploaded, activeEnvironment }: UserToolchains,
): string {
  if (!uploaded || !isAbsolute(path) || (activeEnvironment && isInside(path, activeEnvironment))) return path;
  const inUpload = [path, resolveRealPath(path)].find((form) => form && isInside(form, uploaded));
  return inUpload ? join(root, relative(uploaded, inUpload)) : path;
}

function resolveImportPaths(
  toolchains: UserToolchains,
  { root, sandbox }: { root: string; sandbox: boolean },
): Environment {
  const listFolders = (name: string) =>
    (process.env[name] ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => pathInWorkspace(folder, root, toolchains));
  // Without a sandbox no path can be turned to the workspace, so the workspace is searched before any installed copy.
  const isPythonProject = !sandbox && listMatches(root, ["pyproject.toml", "setup.py"]).length > 0;
  const sourceFolders = isPythonProject ? [...listMatches(root, ["src"]), root] : [];
  return {
    PYTHONPATH: [...listFolders("PYTHONPATH"), ...sourceFolders].join(delimiter),
    NODE_PATH: listFolders("NODE_PATH").join(delimiter),
  };
}
