import { basename, dirname, isAbsolute, join } from "node:path";
import {
  isInside,
  listEntries,
  listMatches,
  probeIsProgram,
  readStart,
  resolveRealPath,
} from "./host-files.ts";
import { PREFIX_PARTS, PROGRAM_COMPANIONS, SPECIAL_PREFIXES } from "./layouts.ts";
import { omitCredentialsIn, SYSTEM_FOLDERS } from "./system-files.ts";
import type { VisibleFiles } from "./visible-files.ts";

const NIX_STORE = "/nix/store";
const SHEBANG_BYTES = 256;

const isDistributions = (path: string) =>
  SYSTEM_FOLDERS.some((folder) => isInside(path, folder)) && !isInside(path, "/usr/local");

/** The folders that are never shown whole, as real paths. */
interface PrivateFolders {
  home: string;
  /** The folder that was uploaded. Only the active environment may be shown from it. */
  uploaded: string | undefined;
  activeEnvironment: string | undefined;
}

/** Follows programs to what they need: the targets of their links, their interpreters, and their libraries. */
export class ToolchainFinder {
  /** The real paths of the installations that were found. */
  readonly prefixes = new Set<string>();
  readonly #files: VisibleFiles;
  readonly #private: PrivateFolders;
  readonly #visited = new Set<string>();

  constructor(files: VisibleFiles, privateFolders: PrivateFolders) {
    this.#files = files;
    this.#private = privateFolders;
  }

  /** Shows the programs in a folder of the PATH. */
  addProgramFolder(given: string): void {
    const folder = this.#resolveIfAllowed(given);
    if (folder === undefined) return;
    this.#files.showLinksOnTheWay(given);
    if (!this.#isFirstVisit(`programs in ${folder}`)) return;
    if (!this.#addPrefixAbove(folder)) this.addParts(folder, PROGRAM_COMPANIONS);
    for (const entry of listEntries(folder)) {
      const path = join(folder, entry.name);
      // A distribution's programs need nothing outside the system's folders, and there are thousands of them.
      if (
        !isDistributions(folder) ||
        (entry.isSymbolicLink() && !isDistributions(resolveRealPath(path) ?? path))
      )
        this.addProgram(path);
    }
  }

  addProgram(path: string): void {
    if (!probeIsProgram(path)) return;
    // The links are kept even for a program in the uploaded folder, so that they lead to the workspace's copy.
    this.#files.showLinksOnTheWay(path);
    const program = this.#resolveIfAllowed(path);
    if (program === undefined || !this.#isFirstVisit(program)) return;
    this.#files.show(program);
    const [modules] = /^.*?\/node_modules(?=\/)/.exec(program) ?? [];
    if (isInside(program, NIX_STORE)) this.#files.show(NIX_STORE);
    else if (modules) this.#addNodeModules(modules);
    else this.#addPrefixAbove(dirname(program));
    const [, interpreter] = /^#!\s*(\/\S+)/.exec(readStart(program, SHEBANG_BYTES)) ?? [];
    if (interpreter) this.addProgram(interpreter);
  }

  /** Shows the named parts of a folder, without the credentials that may be in them. */
  addParts(folder: string, patterns: string[]): void {
    this.#omitCredentialsIn(folder);
    for (const part of listMatches(folder, patterns))
      if (this.#resolveIfAllowed(part)) this.#files.show(part);
  }

  /** Shows the installations that a version manager keeps, any of which a project may choose. */
  addInstallations(folder: string, pattern: string): void {
    for (const installation of listMatches(folder, [pattern])) {
      const prefix = this.#resolveIfAllowed(installation);
      if (prefix === undefined) continue;
      this.prefixes.add(prefix);
      this.#omitCredentialsIn(prefix);
      this.#files.show(installation);
    }
  }

  /** Returns whether the folder is the `bin` of an installation, and so is shown whole. */
  #addPrefixAbove(folder: string): boolean {
    const prefix = dirname(folder);
    if (!/^(s|conda)?bin$/.test(basename(folder)) || this.#resolveIfAllowed(prefix) === undefined)
      return false;
    if (this.prefixes.has(prefix)) return true;
    // Every program of the user's keeps its data in ~/.local/share, and ~/.local/bin is the user's own mixture.
    if (basename(prefix) === ".local" || prefix === resolveRealPath(join(this.#private.home, ".local"))) {
      if (this.#isFirstVisit(prefix)) this.addParts(prefix, ["lib", "libexec", "include"]);
      return false;
    }
    const specialParts = SPECIAL_PREFIXES.flatMap(({ marker, parts }) =>
      listMatches(prefix, [marker]).length > 0 ? parts : [],
    );
    if (specialParts.length === 0 && listMatches(prefix, ["lib", "lib64", "libexec", "share"]).length === 0) {
      this.#omitCredentialsIn(prefix);
      return false;
    }
    this.prefixes.add(prefix);
    this.addParts(prefix, [...PREFIX_PARTS, ...specialParts]);
    // The prefix may be another project of the user's, with settings of its own beside its code.
    for (const part of listMatches(prefix, PREFIX_PARTS)) this.#omitCredentialsIn(part);
    // A virtual environment has no standard library of its own, and may hold a copy of Python in place of a link.
    const [, base] = /^home\s*=\s*(.+?)\s*$/m.exec(readStart(join(prefix, "pyvenv.cfg"))) ?? [];
    if (base) for (const python of listMatches(base, ["python3", "python"])) this.addProgram(python);
    for (const python of listMatches(folder, ["python"])) this.addProgram(python);
    return true;
  }

  #addNodeModules(folder: string): void {
    if (!this.#isFirstVisit(folder)) return;
    this.#files.show(folder);
    if (basename(dirname(folder)) === "lib") this.#omitCredentialsIn(dirname(dirname(folder)));
  }

  #omitCredentialsIn(folder: string): void {
    if (this.#isFirstVisit(`credentials in ${folder}`)) omitCredentialsIn(this.#files, folder);
  }

  #resolveIfAllowed(path: string): string | undefined {
    const realPath = isAbsolute(path) ? resolveRealPath(path) : undefined;
    const { home, uploaded, activeEnvironment } = this.#private;
    if (realPath === undefined || isInside(home, realPath)) return undefined;
    if (activeEnvironment && isInside(realPath, activeEnvironment)) return realPath;
    return uploaded && isInside(realPath, uploaded) ? undefined : realPath;
  }

  #isFirstVisit(key: string): boolean {
    return this.#visited.size < this.#visited.add(key).size;
  }
}
