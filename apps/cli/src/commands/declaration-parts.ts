import { InvalidArgumentError } from "commander";

// Every start of `tercet` loads this file and each group's declare.ts. Those files import only commander and each
// other, so that `--help` is quick. A command's own file may import anything, because `loadWhenRun` loads it.

export const JSON_FLAG = ["--json", "print JSON"] as const;
export const SCOPE_FILTER = ["--scope <path>", "only the runs of this scope, and of those below it"] as const;

/**
 * Makes an action that imports a command's file only when the command is run. The file exports `main`, which is
 * given the command's arguments and then its flags, and returns the exit code.
 */
export function loadWhenRun<Args extends unknown[]>(
  load: () => Promise<{ main(...args: Args): Promise<number> }>,
) {
  return async (...args: Args) => {
    process.exitCode = await (await load()).main(...args);
  };
}

/** Makes the parser of a flag that takes a whole number from 1 to `max`. */
export function wholeNumberUpTo(max: number) {
  return (text: string) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

/** Makes the parser of a flag that takes any number from 0 to `max`. */
export function numberUpTo(max: number) {
  return (text: string) => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a number from 0 to ${max}.`);
  };
}
