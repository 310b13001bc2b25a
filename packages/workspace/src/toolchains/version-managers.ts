import { basename, dirname, join, relative } from "node:path";
import type { Environment } from "@tercet/base";
import { isInside, listMatches, probeIsProgram, readStart, resolveRealPath } from "./host-files.ts";
import type { ToolchainFinder } from "./toolchain-finder.ts";

/** A file that a command's home folder starts with, by its path in that folder. */
export type HomeFile = { path: string; text: string } | { path: string; linkTo: string };

/**
 * A manager looks for its installations under HOME, which for a command is another folder. So it is told where they
 * are, by a variable or by a file in that folder.
 */
export interface ManagerSettings {
  variables?: Environment;
  homeFiles?: HomeFile[];
}

interface Machine {
  env: Environment;
  home: string;
  uploaded: string | undefined;
  /** The folders of the user's PATH. */
  path: string[];
  finder: ToolchainFinder;
}

/** Shows what each manager on the PATH needs besides its programs. */
export function addVersionManagers(machine: Machine): ManagerSettings[] {
  const shimRoots = machine.path.filter((folder) => basename(folder) === "shims").map(dirname);
  return [
    ...shimRoots.map((root) => addShimManager(machine, root)),
    ...[addRustup, addVolta, addPnpmHome, addCorepack, addUvPythons, addPythonUserSite].map((add) =>
      add(machine),
    ),
  ];
}

const locateProgram = ({ path }: Machine, name: string) =>
  path.map((folder) => join(folder, name)).find(probeIsProgram);

const dataFolderOf = ({ env, home }: Machine) => env.XDG_DATA_HOME ?? join(home, ".local/share");

/** pyenv and the managers that are modelled on it, asdf, and mise. */
function addShimManager({ env, home, finder }: Machine, root: string): ManagerSettings {
  finder.addParts(root, ["shims", "bin", "libexec", "lib", "plugins", "version", "version.txt"]);
  // The hook that is left out writes new shims after `pip install`, and would fail the command.
  finder.addParts(root, ["*env.d/rehash", "*env.d/which", "*env.d/exec/gem-rehash*"]);
  finder.addInstallations(root, "versions/*");
  finder.addInstallations(root, "installs/*/*");
  if (listMatches(root, ["installs"]).length === 0) {
    const [, name] = /^\.?([a-z]+env)$/.exec(basename(root)) ?? [];
    const rootVariable = Object.keys(env).find((name) => name.endsWith("ENV_ROOT") && env[name] === root);
    const variable = rootVariable ?? (name && `${name.toUpperCase()}_ROOT`);
    return variable ? { variables: { [variable]: root } } : {};
  }
  const toolVersions = { path: ".tool-versions", text: readStart(join(home, ".tool-versions")) };
  if (basename(root) !== "mise" && root !== env.MISE_DATA_DIR)
    return { variables: { ASDF_DATA_DIR: root }, homeFiles: [toolVersions] };
  // Only the table of tools is passed on, because the same file may set secret variables.
  const config = readStart(join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "mise/config.toml"));
  const [tools = ""] = /^\[tools\]\s*\n(?:(?!\s*\[).*\n?)*/m.exec(config) ?? [];
  return {
    variables: { MISE_DATA_DIR: root, MISE_YES: "1" },
    homeFiles: [toolVersions, { path: ".config/mise/config.toml", text: tools }],
  };
}

function addRustup(machine: Machine): ManagerSettings {
  if (!locateProgram(machine, "rustup")) return {};
  const { env, home, uploaded, finder } = machine;
  const root = env.RUSTUP_HOME ?? join(home, ".rustup");
  finder.addParts(root, ["settings.toml", "update-hashes"]);
  finder.addInstallations(root, "toolchains/*");
  // `rustup override` records a choice under the project's path, which is not the workspace's path.
  const [nearestOverride] = [...readStart(join(root, "settings.toml")).matchAll(/^"(\/.*)" = "(.+)"$/gm)]
    .filter(([, folder = ""]) => uploaded !== undefined && isInside(uploaded, folder))
    .toSorted(([, a = ""], [, b = ""]) => b.length - a.length);
  return { variables: { RUSTUP_HOME: root, RUSTUP_TOOLCHAIN: env.RUSTUP_TOOLCHAIN ?? nearestOverride?.[2] } };
}

function addVolta(machine: Machine): ManagerSettings {
  if (!locateProgram(machine, "volta-shim")) return {};
  const root = machine.env.VOLTA_HOME ?? join(machine.home, ".volta");
  machine.finder.addParts(root, ["layout.*", "tools/user", "tools/shared", "tools/inventory"]);
  machine.finder.addInstallations(root, "tools/image/*/*");
  return { variables: { VOLTA_HOME: root } };
}

/** The programs in pnpm's own folder are scripts, which start files in the folders beside them. */
function addPnpmHome(machine: Machine): ManagerSettings {
  const root = machine.env.PNPM_HOME ?? join(dataFolderOf(machine), "pnpm");
  if (!machine.path.some((folder) => isInside(folder, root))) return {};
  machine.finder.addParts(root, [".tools", "global/*/.pnpm", "global/*/node_modules"]);
  machine.finder.addInstallations(root, "nodejs/*");
  return {};
}

/** Each version is linked by itself, so that setup can still download another beside it. */
function addCorepack(machine: Machine): ManagerSettings {
  if (!locateProgram(machine, "corepack")) return {};
  const { env, home, finder } = machine;
  const root = env.COREPACK_HOME ?? join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "node/corepack");
  finder.addParts(root, ["v1"]);
  const pathInHome = (path: string) => join(".cache/node/corepack", relative(root, path));
  const versions = listMatches(root, ["v1/*/*"]).map((linkTo) => ({ path: pathInHome(linkTo), linkTo }));
  const defaults = listMatches(root, ["lastKnownGood.json"]).map((file) => ({
    path: pathInHome(file),
    text: readStart(file),
  }));
  return { homeFiles: [...versions, ...defaults] };
}

function addUvPythons(machine: Machine): ManagerSettings {
  if (!locateProgram(machine, "uv")) return {};
  const root = machine.env.UV_PYTHON_INSTALL_DIR ?? join(dataFolderOf(machine), "uv/python");
  machine.finder.addInstallations(root, "*");
  const installations = listMatches(root, ["*"]);
  return {
    homeFiles: installations.map((linkTo) => ({
      path: join(".local/share/uv/python", basename(linkTo)),
      linkTo,
    })),
  };
}

/** What `pip install --user` installed is added to the command's own user site, which setup can still install into. */
function addPythonUserSite({ home, finder }: Machine): ManagerSettings {
  const sites = listMatches(home, [".local/lib/python*/site-packages"]);
  finder.addParts(home, [".local/lib/python*/site-packages"]);
  return {
    homeFiles: sites.map((site) => ({
      path: join(relative(home, site), "tercet-user-site.pth"),
      text: `import site; site.addsitedir(${JSON.stringify(resolveRealPath(site) ?? site)})\n`,
    })),
  };
}

const VERSION_FILES = [
  ...[".python-version", ".ruby-version", ".node-version", ".java-version", ".go-version", ".tool-versions"],
  ...["rust-toolchain", "rust-toolchain.toml"],
];

/**
 * Lists the nearest file of each kind that chooses a version for the uploaded folder. Such a file does not travel if git
 * ignores it, or if it is in a folder above.
 */
export function listVersionFiles(uploaded: string): string[] {
  const folders = [uploaded];
  for (let folder = uploaded; folder !== "/"; folder = dirname(folder)) folders.push(dirname(folder));
  return VERSION_FILES.flatMap((name) => {
    const file = folders.map((folder) => join(folder, name)).find((path) => readStart(path, 1) !== "");
    // A link could lead to any file of the user's.
    return file !== undefined && resolveRealPath(file) === file ? [file] : [];
  });
}
