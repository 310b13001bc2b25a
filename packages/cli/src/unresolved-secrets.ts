import { safe } from "@tercet/contracts";
import { type Config, unresolvedVariablesOf } from "@tercet/runtime";
import { tell } from "./terminal/output.ts";

/** For a command that saves what runs saw. It cannot search for a secret that this shell does not have. */
export function tellOfUnresolvedSecrets(config: Config): void {
  for (const name of unresolvedVariablesOf(config, process.env))
    tell(
      safe(
        `The config's variable ${name} is not set here. If it is a secret that a goal or a model wrote down, set it and save again.`,
      ),
    );
}
