import { realpathSync } from "node:fs";
import { quoteForShell } from "./shell-quoting.ts";

/** A shell command that runs Tercet's own Node, whichever the project uses, and without the project's options. */
export function nodeCommand(...args: string[]): string {
  return `NODE_OPTIONS= ${[realpathSync(process.execPath), ...args].map(quoteForShell).join(" ")}`;
}

/** The program finds its first argument in `process.argv[1]`. */
export const nodeProgramCommand = (program: string, ...args: string[]) =>
  nodeCommand("--input-type=commonjs", "--eval", program, ...args);
