#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { declareOperationsCommands } from "./commands/operations/declare.ts";
import { declareQualityCommands } from "./commands/quality/declare.ts";
import { declareRunCommands } from "./commands/runs/declare.ts";
import { declareStartingCommands } from "./commands/starting/declare.ts";
import { declareSteeringCommands } from "./commands/steering/declare.ts";
import { declareTriggerCommands } from "./commands/triggers/declare.ts";
import { declareWorkspaceCommands } from "./commands/workspace/declare.ts";
import { EXIT } from "./process/exit-codes.ts";

const program = new Command("tercet")
  .description("Turns a goal into checked work, with a planner, an executor and a critic.")
  .version(manifest.version)
  .option("--config <file>", "the config file (default: TERCET_CONFIG, else ./tercet.yaml)")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see what it takes.")
  .exitOverride()
  // Every command, and every service that a command starts, finds the config file through this variable.
  .on("option:config", (file: string) => {
    process.env.TERCET_CONFIG = file;
  });

// `--help` lists the commands in this order.
declareStartingCommands(program);
declareRunCommands(program);
declareWorkspaceCommands(program);
declareSteeringCommands(program);
declareTriggerCommands(program);
declareQualityCommands(program);
declareOperationsCommands(program);

// A reader such as `head` may close the pipe early, which is not an error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  else process.exitCode = (await import("./process/print-error.ts")).printError(error);
}
