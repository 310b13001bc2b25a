#!/usr/bin/env node
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { EXIT } from "./process/exit-codes.ts";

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

function amount(max: number) {
  return (text: string) => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a number from 0 to ${max}.`);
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
  .option("--open", "show it in the console, where you approve the refunds")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/starting/demo.ts")));

program
  .command("init")
  .description("write a commented config")
  .action(lazily(() => import("./commands/starting/init.ts")));

program
  .command("up")
  .description("start a local stack, and keep it until Ctrl-C")
  .option("--port <number>", "the port for NATS, if it is free", wholeNumber(65_535), 4222)
  .action(lazily(() => import("./commands/starting/up.ts")));

program
  .command("serve")
  .description("run one service")
  .addArgument(
    new Argument("<service>").choices(["orchestrator", "planner", "executor", "critic", "gateway"]),
  )
  .option("--specialist <name...>", "for an executor: whose steps it takes (default: default)")
  .action(lazily(() => import("./commands/starting/serve.ts")));

program
  .command("run")
  .description("submit a goal, follow it, and print the answer")
  .argument("[goal...]", "the goal, as text")
  .option("--file <file>", "a goal file: JSON, YAML or text, or - for standard input")
  .option("--blueprint <name>", "one of those in the config")
  .option("--scope <text>", "whose data this is, for memory")
  .option("--input <json>", "the goal's input")
  .option(
    "--workspace <folder>",
    "upload this folder for the run to work on; the folder itself is not changed",
  )
  .option("--setup <command>", "makes the workspace's ignored files, such as: npm ci")
  .option("--detach", "print the run's id, and do not follow")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/runs/run.ts")));

program
  .command("watch")
  .description("follow a run, and print its answer")
  .argument("<run>")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/runs/watch.ts")));

program
  .command("list")
  .description("list runs, the most recently active first")
  .option("--limit <number>", "how many (default: 30, or all with --json)", wholeNumber(1e9))
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/runs/list.ts")));

program
  .command("show")
  .description("show a run's steps, attempts, verdicts and requests")
  .argument("<run>")
  .option("--full", "also print each stage's full input and output")
  .option("--step <id>", "only this step")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/runs/show.ts")));

program
  .command("events")
  .description("print a run's log")
  .argument("<run>")
  .option("--json", "print one JSON object a line")
  .action(lazily(() => import("./commands/runs/events.ts")));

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
  .action(lazily(() => import("./commands/workspace/diff.ts")));

program
  .command("apply")
  .description("write a run's accepted changes to the folder that was uploaded")
  .argument("<run>")
  .option("--workspace <folder>", "write to this folder instead")
  .option("--checkpoint <id>", "write the files as they were at this point")
  .option("--branch <name>", "commit to a new git branch, and leave the working files alone")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/workspace/apply.ts")));

program
  .command("inbox")
  .description("list the requests that wait for a person")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/steering/inbox.ts")));

program
  .command("answer")
  .description("answer a run's request, or with --all every call that waits for approval")
  .argument("[run]", "with --all, every run by default")
  .argument("[choice]", "one that the request offers; with --all, approve (the default), deny, skip or retry")
  .option("--request <id>", "which request; without it, an approval is shown and confirmed first")
  .option("--text <text>", "the reply, the reason, or advice for the next try")
  .option("--arguments <json>", "approve the call with these arguments in place of its own")
  .addOption(new Option("--all", "list the open calls, and confirm once").conflicts(["request", "arguments"]))
  .option("--tool <glob>", "with --all, only calls to these tools")
  .option("--yes", "with --all, do not ask for confirmation")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/steering/answer.ts")));

program
  .command("cancel")
  .description("stop a run, and keep what was accepted")
  .argument("<run>")
  .option("--text <text>", "the reason")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/steering/cancel.ts")));

program
  .command("retry")
  .description("carry on a failed or cancelled run as a new one")
  .argument("<run>")
  .option("--detach", "print the new run's id, and do not follow")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/steering/retry.ts")));

program
  .command("schedules")
  .description("show each schedule's next and last runs, or fire one now")
  .addArgument(new Argument("[action]").choices(["list", "fire"]).default("list"))
  .argument("[name]", "the schedule to fire, or whose latest ticks to list")
  .option("--detach", "with fire, print the run's id, and do not follow")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/triggers/schedules.ts")));

program
  .command("mcp")
  .description("serve the pipeline as MCP tools, on standard input and output")
  .option("--wait <time>", "how long a call waits before it says that the work goes on", "50s")
  .action(lazily(() => import("./commands/triggers/mcp.ts")));

function aboutPastRuns(name: string) {
  return program
    .command(name)
    .option("--blueprint <name>", "only the runs of this blueprint")
    .option(
      "--since <time>",
      "only those that started then or later: a date, a moment, or a time ago such as 7d",
    )
    .option("--until <time>", "only those that started before then")
    .option(...JSON_FLAG);
}

aboutPastRuns("export")
  .description("write each attempt as ShareGPT JSONL, to accepted.jsonl and rejected.jsonl")
  .requiredOption("--out <folder>", "where to write them")
  .addOption(
    new Option("--role <role...>", "whose attempts (default: executor)").choices([
      "planner",
      "executor",
      "critic",
    ]),
  )
  .option("--no-redact", "keep secrets and email addresses")
  .action(lazily(() => import("./commands/quality/export.ts")));

aboutPastRuns("stats")
  .description("show quality, cost, time and tool failures, for each blueprint")
  .addOption(new Option("--by <period>", "and for each period").choices(["day", "week", "month"]))
  .action(lazily(() => import("./commands/quality/stats.ts")));

program
  .command("label")
  .description("mark a verdict as right or wrong")
  .argument("<run>")
  .addArgument(new Argument("<label>").choices(["right", "wrong"]))
  .option("--step <id>", "whose verdict, if the run has several")
  .option("--attempt <number>", "which attempt's (default: the last), by its number or its id")
  .addOption(new Option("--final", "the final review").conflicts(["step", "attempt"]))
  .option("--text <text>", "why")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/quality/label.ts")));

program
  .command("replay")
  .description("play a run again with its recorded replies, or save it as one file")
  .argument("<run or file>")
  .option("--save <file>", "save the run, and do not play it")
  .addOption(
    new Option("--live <role>", "ask the real model in this role")
      .choices(["planner", "critic"])
      .conflicts("save"),
  )
  .option("--model <name>", "with --live, this model")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/quality/replay.ts")));

program
  .command("eval")
  .description("run suites of cases, and grade what each left behind")
  .argument("<suite...>")
  .option("-k, --k <number>", "how many trials must all pass", wholeNumber(1_000), 3)
  .option("--trials <number>", "how many to make of each case (default: k)", wholeNumber(1_000))
  .option("--case <glob>", "only these cases")
  .option("--threshold <share>", "the least pass^k that passes (default: the suite's)", amount(1))
  .option("--baseline", "also run each case as a single tool loop")
  .option("--max-cost <usd>", "for all the trials together", amount(1e6), 20)
  .option("--parallel <number>", "trials at a time", wholeNumber(64), 2)
  .option("--out <file>", "also write the JSON here")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/quality/eval.ts")));

program
  .command("memory")
  .description("list, show or forget lessons and playbooks")
  .addArgument(new Argument("[action]").choices(["list", "show", "forget"]).default("list"))
  .argument("[ids...]")
  .option("--blueprint <name>", "only those of this blueprint")
  .option("--scope <text>", "only those of this scope")
  .option("--all", "with forget, all that the other flags leave")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/quality/memory.ts")));

program
  .command("dead")
  .description("list dead letters, send them again, or drop them")
  .addArgument(new Argument("[action]").choices(["list", "resend", "drop"]).default("list"))
  .argument("[numbers...]", "the letters to send again or drop")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/dead.ts")));

program
  .command("tools")
  .description("list the tools, each with its effect and whether it asks for approval")
  .option("--specialist <name>", "those of this specialist's executors", "default")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/tools.ts")));

program
  .command("status")
  .description("show each role's workers and backlog")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/status.ts")));

program
  .command("keys")
  .description("make a key for each role and client, and the NATS permissions for them")
  .option("--out <folder>", "where they are kept", "keys")
  .option("--client <name...>", "who may submit, read, answer and cancel (at first: operator)")
  .option("--submitter <name...>", "who may only submit (at first: app)")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/keys.ts")));

program
  .command("migrate")
  .description("create and update the streams and consumers, as the admin")
  .option("--specialist <name...>", "make a queue for these, beside those of the config's blueprints")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/migrate.ts")));

program
  .command("hold")
  .description(
    "after restoring a backup, and before any executor starts: hold every unfinished run for a person",
  )
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/hold.ts")));

program
  .command("doctor")
  .description("check the config, bus, credentials, models, tool servers and workers")
  .option(...JSON_FLAG)
  .action(lazily(() => import("./commands/operations/doctor.ts")));

// A reader such as `head` may leave early, which is no error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  else process.exitCode = (await import("./process/print-error.ts")).reportError(error);
}
