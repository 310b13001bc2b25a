import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORKSPACE_ROOT } from "@tercet/contracts";

const PROGRAMS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];

/** Not all of /etc, where services keep their secrets. */
const SETTINGS = [
  ...["alternatives", "ld.so.cache", "passwd", "group", "hosts", "nsswitch.conf", "resolv.conf"],
  ...["ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust"],
].map((name) => join("/etc", name));

/** The Node that runs Tercet, which a version manager may keep in a home folder. */
const nodeFolders = () => {
  const bin = dirname(realpathSync(process.execPath));
  return [bin, join(bin, "../lib"), join(bin, "../include")];
};

export interface Cell {
  root: string;
  network: boolean;
  readable: string[];
  hidden: string[];
}

/** The sandbox starts empty, so a path that is not named here does not exist in it. */
export function bubblewrapArguments({ root, network, readable, hidden }: Cell): string[] {
  const isIn = (folders: string[]) => (path: string) =>
    folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
  const others = [...SETTINGS, ...nodeFolders(), ...readable].filter((path) => !isIn(PROGRAMS)(path));
  const mounted = [...PROGRAMS, ...others];
  const masked = hidden
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter(isIn(mounted));
  return [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(network ? ["--share-net"] : []),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...PROGRAMS.flatMap((path) =>
      lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
        ? ["--symlink", readlinkSync(path), path]
        : ["--ro-bind-try", path, path],
    ),
    ...others.flatMap((path) => ["--ro-bind-try", path, path]),
    ...masked.filter((path) => statSync(path).isFile()).flatMap((path) => ["--ro-bind", "/dev/null", path]),
    ...masked.filter((path) => statSync(path).isDirectory()).flatMap((path) => ["--tmpfs", path]),
    ...["--bind", root, WORKSPACE_ROOT, "--chdir", WORKSPACE_ROOT, "--remount-ro", "/"],
  ];
}
