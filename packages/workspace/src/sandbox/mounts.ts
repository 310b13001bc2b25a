import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import { WORKSPACE_ROOT } from "@tercet/contracts";
import type { CommandFolders } from "./command-folders.ts";

/** Where commands find their own home folder. */
export const SANDBOX_HOME = "/home/tercet";

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];

/** Only these parts of /etc are visible, because services keep their secrets in /etc too. */
const ETC_PATHS = [
  ...["alternatives", "ld.so.cache", "passwd", "group", "hosts", "nsswitch.conf", "resolv.conf"],
  ...["ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust"],
].map((name) => join("/etc", name));

/** The folders of the Node that runs Tercet, which a version manager may keep in a home folder. */
const resolveNodeFolders = () => {
  const bin = dirname(realpathSync(process.execPath));
  return [bin, join(bin, "../lib"), join(bin, "../include")];
};

/** The sandbox starts empty, so a path that is not named here does not exist in it. */
export function resolveMounts(
  { readable, hidden }: WorkspaceSettings,
  { root, home }: CommandFolders,
): string[] {
  const isIn = (folders: string[]) => (path: string) =>
    folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const otherPaths = [...ETC_PATHS, ...resolveNodeFolders(), ...readable].filter(
    (path) => !isIn(SYSTEM_FOLDERS)(path),
  );
  const mountedPaths = [...SYSTEM_FOLDERS, ...otherPaths];
  const maskedPaths = hidden
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter(isIn(mountedPaths));
  return [
    ...SYSTEM_FOLDERS.flatMap((path) =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
        ? ["--symlink", readlinkSync(path), path]
        : ["--ro-bind-try", path, path],
    ),
    ...otherPaths.flatMap((path) => ["--ro-bind-try", path, path]),
    ...maskedPaths
      .filter((path) => statSync(path).isFile())
      .flatMap((path) => ["--ro-bind", "/dev/null", path]),
    ...maskedPaths.filter((path) => statSync(path).isDirectory()).flatMap((path) => ["--tmpfs", path]),
    ...["--bind", home, SANDBOX_HOME, "--bind", root, WORKSPACE_ROOT, "--chdir", WORKSPACE_ROOT],
  ];
}
