import { type Command, Option } from "commander";
import { JSON_FLAG, loadWhenRun, SCOPE_FILTER, wholeNumberUpTo } from "../declaration-parts.ts";

/** The commands that submit a goal and look at runs. */
export function declareRunCommands(program: Command): void {
  program
    .command("run")
    .description("submit a goal, follow it, and print the answer")
    .argument("[goal...]", "the goal, as text")
    .option("--file <file>", "a goal file: JSON, YAML or text, or - for standard input")
    .option("--blueprint <name>", "one of those in the config, or a shipped one such as code-review")
    .option("--scope <text>", "whose work this is, as a path such as acme/customer-17")
    .addOption(
      new Option("--priority <level>", "who goes first when workers are busy").choices([
        "high",
        "normal",
        "low",
      ]),
    )
    .option("--input <json>", "the goal's input")
    .option("--output <json>", "a JSON Schema that the answer must fit")
    .option(
      "--workspace <folder>",
      "upload this folder for the run to work on; the folder itself is not changed",
    )
    .option(
      "--setup <command>",
      "installs the workspace's dependencies (default: inferred from the lock file)",
    )
    .option("--no-setup", "run no setup command")
    .option(
      "--check <command>",
      "a command that must pass on the final files, whatever the plan; may be repeated",
      (command: string, earlier: string[] = []) => [...earlier, command],
    )
    .option(
      "--base <ref>",
      "review the change from this git branch or commit to the working files; exits with 4 on a blocker",
    )
    .addOption(
      new Option("--apply", "write the changes to the workspace's folder if the run succeeds").conflicts([
        "detach",
        "base",
      ]),
    )
    .option(
      "--branch <name>",
      "with --apply, commit to a new git branch instead, and print a pull request's body",
    )
    .option("--message <text>", "with --branch, the commit's message (default: the executor's)")
    .option("--detach", "print the run's id, and do not follow")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./run.ts")));

  program
    .command("watch")
    .description("follow a run, and print its answer")
    .argument("<run>")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./watch.ts")));

  program
    .command("list")
    .description("list runs, with those that started or ended last first")
    .option("-q, --q <words>", "only the runs with all of these words in their id, goal or input")
    .option(...SCOPE_FILTER)
    .option("--blueprint <name>", "only the runs of this blueprint")
    .option("--status <status>", "only those with this status, such as queued or waiting")
    .option("--limit <number>", "how many (default: 30, or all with --json)", wholeNumberUpTo(1e9))
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./list.ts")));

  program
    .command("show")
    .description("show a run's steps, attempts, verdicts and requests")
    .argument("[run]", "by default, the latest run on the repository that you are in")
    .option("--full", "also print each stage's full input and output")
    .option("--step <id>", "only this step")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./show.ts")));

  program
    .command("events")
    .description("print a run's log")
    .argument("<run>")
    .option("--json", "print one JSON object a line")
    .action(loadWhenRun(() => import("./events.ts")));
}
