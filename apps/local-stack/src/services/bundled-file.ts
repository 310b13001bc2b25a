import { fileURLToPath } from "node:url";

/**
 * The path of a file, given relative to the bundle's folder. All the built programs are in that one folder.
 */
export const bundledFilePath = (name: string) => fileURLToPath(new URL(name, import.meta.url));
