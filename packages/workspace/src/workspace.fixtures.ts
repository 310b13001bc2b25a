import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../../../test/support/files.ts";
import { Repository } from "./snapshots/repository.ts";

export function memoryBlobs() {
  const stored = new Map();
  return {
    stored,
    put: async (name, data) => void stored.set(name, data),
    get: async (name) => stored.get(name),
  };
}

export const newRepository = (blobs = memoryBlobs()) => Repository.create(folderWith(), blobs, "run");

export const sh = (cwd, command) =>
  execFileSync("sh", ["-ec", command], { cwd, encoding: "utf8", stdio: "pipe" });

/**
 * Reads each file's bytes, with one character for each byte. A link is marked with `->` and an executable
 * file with `*`.
 */
export function contentsOf(folder, prefix = "") {
  const entries = readdirSync(join(folder, prefix)).flatMap((child) => {
    const [name, path] = [join(prefix, child), join(folder, prefix, child)];
    const found = lstatSync(path);
    if (found.isDirectory()) return child === ".git" ? [] : Object.entries(contentsOf(folder, name));
    if (found.isSymbolicLink()) return [[name, `-> ${readlinkSync(path)}`]];
    return [[name, `${found.mode & 0o100 ? "* " : ""}${readFileSync(path, "latin1")}`]];
  });
  return Object.fromEntries(entries);
}
