import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HomeFile } from "./version-managers.ts";

/**
 * Adds the files that a command's home folder lacks. An earlier command may have left a link to anywhere in that folder,
 * so nothing is written through a link, or over anything.
 */
export function addHomeFiles(home: string, files: HomeFile[]): void {
  for (const file of files) {
    try {
      addHomeFile(home, file);
    } catch {
      // An earlier command has filled or locked its home folder. The next one must still run, to be able to mend that.
    }
  }
}

function addHomeFile(home: string, file: HomeFile): void {
  let folder = home;
  for (const name of file.path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) mkdirSync(folder);
    else if (!stats.isDirectory()) return;
  }
  const path = join(home, file.path);
  if (lstatSync(path, { throwIfNoEntry: false })) return;
  if ("text" in file) writeFileSync(path, file.text, { flag: "wx" });
  else symlinkSync(file.linkTo, path);
}
