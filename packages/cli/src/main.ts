#!/usr/bin/env node
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { EXIT } from "./exit-codes.ts";

/** Loads a command only when it is run, so that each process pays for its own code alone. */
function lazily<Args extends unknown[]>(load: () => Promise<{ main(...args: Args): Promise<number> }>) {
  return async (...args: Args) => {
    process.exitCode = await (await load()).main(...args);
  };
}

function wholeNumber(max: number) {
  return (text: string) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

const program = new Command("tercet")
  .description("Turns a goal into checked work, with a planner, an executor and a critic.")
  .version(manifest.version)
  .option("--config <file>", "the config file (default: TERCET_CONFIG, else ./tercet.yaml)")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see what it takes.")
  .exitOverride()
  // One way for every command, and for the services it starts, to find the file.
  .on("option:config", (file: string) => {
    process.env.TERCET_CONFIG = file;
  });

const JSON_FLAG = ["--json", "print JSON"] as const;

program
  .command("demo")
  .description("run the refund example on a private local stack")
  .option("--live", "use Claude in place of the scripted model")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/demo.ts")));

program
  .command("up")
  .description("start a local stack, and keep it until Ctrl-C")
  .option("--port <number>", "the port for NATS, if it is free", wholeNumber(65_535), 4222)
  .action(lazily(() => import("./commands/up.ts")));

program
  .command("serve")
  .description("run one service")
  .addArgument(new Argument("<service>").choices(["orchestrator", "planner", "executor", "critic"]))
  .action(lazily(() => import("./commands/serve.ts")));

program
  .command("run")
  .description("submit a goal, follow it, and print the answer")
  .argument("[goal...]", "the goal, as text")
  .option("--file <file>", "a goal file: JSON, YAML or text, or - for standard input")
  .option(
    "--workspace <folder>",
    "upload this folder for the run to work on; the folder itself is not changed",
  )
  .option("--setup <command>", "makes the workspace's ignored files, such as: npm ci")
  .option("--detach", "print the run's id, and do not follow")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/run.ts")));

program
  .command("watch")
  .description("follow a run, and print its answer")
  .argument("<run>")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/watch.ts")));

program
  .command("list")
  .description("list runs, the most recently active first")
  .option("--limit <number>", "how many (default: 30, or all with --json)", wholeNumber(1e9))
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/list.ts")));

program
  .command("show")
  .description("show a run's steps, attempts, verdicts and requests")
  .argument("<run>")
  .option("--full", "also print each stage's full input and output")
  .option("--step <id>", "only this step")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/show.ts")));

program
  .command("events")
  .description("print a run's log")
  .argument("<run>")
  .option("--json", "print one JSON object a line")
  .action(lazily(() => import("./commands/events.ts")));

program
  .command("diff")
  .description("show what a run's accepted steps changed in its workspace")
  .argument("<run>")
  .option("--step <id>", "what this step's last attempt changed, accepted or not")
  .addOption(
    new Option("--checkpoint <id>", "all that differs from the upload at this point").conflicts("step"),
  )
  .addOption(new Option("--checkpoints", "list the checkpoints").conflicts("checkpoint"))
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/diff.ts")));

program
  .command("apply")
  .description("write a run's accepted changes to the folder that was uploaded")
  .argument("<run>")
  .option("--workspace <folder>", "write to this folder instead")
  .option("--checkpoint <id>", "write the files as they were at this point")
  .option("--branch <name>", "commit to a new git branch, and leave the working files alone")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/apply.ts")));

program
  .command("inbox")
  .description("list the requests that wait for a person")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/inbox.ts")));

program
  .command("answer")
  .description("answer a run's request, or with --all every call that waits for approval")
  .argument("[run]", "with --all, every run by default")
  .argument("[choice]", "one that the request offers; with --all, approve (the default), deny or skip")
  .option("--request <id>", "which request, if several are open")
  .option("--text <text>", "the reply, the reason, or advice for the next try")
  .option("--arguments <json>", "approve the call with these arguments in place of its own")
  .addOption(new Option("--all", "list the open calls, and confirm once").conflicts(["request", "arguments"]))
  .option("--tool <glob>", "with --all, only calls to these tools")
  .option("--yes", "with --all, do not ask for confirmation")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/answer.ts")));

program
  .command("cancel")
  .description("stop a run, and keep what was accepted")
  .argument("<run>")
  .option("--text <text>", "the reason")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/cancel.ts")));

program
  .command("retry")
  .description("carry on a failed or cancelled run as a new one")
  .argument("<run>")
  .option("--detach", "print the new run's id, and do not follow")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/retry.ts")));

program
  .command("dead")
  .description("list dead letters, send them again, or drop them")
  .addArgument(new Argument("[action]").choices(["list", "resend", "drop"]).default("list"))
  .argument("[numbers...]", "the letters to send again or drop")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/dead.ts")));

program
  .command("tools")
  .description("list the tools, each with its effect and whether it asks for approval")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/tools.ts")));

program
  .command("status")
  .description("show each role's workers and backlog")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/status.ts")));

program
  .command("keys")
  .description("make a key for each role and client, and the NATS permissions for them")
  .option("--out <folder>", "where they are kept", "keys")
  .option("--client <name...>", "who may submit, read, answer and cancel (at first: operator)")
  .option("--submitter <name...>", "who may only submit (at first: app)")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/keys.ts")));

program
  .command("migrate")
  .description("create and update the streams and consumers, as the admin")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/migrate.ts")));

program
  .command("doctor")
  .description("check the config, bus, credentials, models, tool servers and workers")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/doctor.ts")));

// A reader such as `head` may leave early, which is no error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  else process.exitCode = (await import("./report-error.ts")).reportError(error);
}
