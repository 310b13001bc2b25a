import { fileURLToPath } from "node:url";

/** A program that is built beside this one. All of the bundle's files share one folder. */
export const bundledFilePath = (name: string) => fileURLToPath(new URL(name, import.meta.url));
