import { type Command, Option } from "commander";
import { JSON_FLAG, loadWhenRun } from "../declaration-parts.ts";

/** The commands with which a person decides how a run goes on. */
export function declareSteeringCommands(program: Command): void {
  program
    .command("inbox")
    .description("list the requests that wait for a person")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./inbox.ts")));

  program
    .command("answer")
    .description("answer a run's request, or with --all every call that waits for approval")
    .argument("[run]", "with --all, every run by default")
    .argument(
      "[choice]",
      "one that the request offers; with --all, approve (the default), deny, skip or retry",
    )
    .option("--request <id>", "which request; without it, an approval is shown and confirmed first")
    .option("--text <text>", "the reply, the reason, or advice for the next try")
    .option("--arguments <json>", "approve the call with these arguments in place of its own")
    .option("--values <json>", "accept a tool server's form with these values")
    .addOption(
      new Option("--all", "list the open calls, and confirm once").conflicts([
        "request",
        "arguments",
        "values",
      ]),
    )
    .option("--tool <glob>", "with --all, only calls to these tools")
    .option("--yes", "with --all, do not ask for confirmation")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./answer.ts")));

  program
    .command("tell")
    .description("tell a run something; if it has ended, a new run follows it up")
    .argument("<run>")
    .argument("<text...>", "the message")
    .option("--detach", "print the id of the run that has the message, and do not follow")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./tell.ts")));

  program
    .command("signal")
    .description("send a signal that a step waits for, or will")
    .argument("<run>")
    .argument("<name>", "the signal's name")
    .option("--data <json>", "the output of the step that waits (default: {})")
    .option("--detach", "print the id of the run that has the signal, and do not follow")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./signal.ts")));

  program
    .command("cancel")
    .description("stop a run, and keep what was accepted")
    .argument("<run>")
    .option("--text <text>", "the reason")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./cancel.ts")));

  program
    .command("retry")
    .description("carry on a failed or cancelled run as a new one")
    .argument("<run>")
    .option("--text <text>", "a message for the new run")
    .option("--setup <command>", "set the workspace up with this command instead")
    .option("--no-setup", "run no setup command")
    .option("--detach", "print the new run's id, and do not follow")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./retry.ts")));
}
