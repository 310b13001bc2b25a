import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Only Tercet's own top folder has this file, in a checkout, an installed package and the image alike. */
const ROOT_MARKER = "templates/tercet.yaml";

/** The path of a file or folder that ships with Tercet, whether this runs from the source or from the bundle. */
export function locateShippedFile(path: string): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, ROOT_MARKER)) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, path);
}
