import { Argument, type Command, Option } from "commander";
import { JSON_FLAG, loadWhenRun, numberUpTo, SCOPE_FILTER, wholeNumberUpTo } from "../declaration-parts.ts";

/** The commands that measure how well runs go, and learn from past runs. */
export function declareQualityCommands(program: Command): void {
  declareWithRunFilter(program, "export")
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
    .action(loadWhenRun(() => import("./export.ts")));

  declareWithRunFilter(program, "stats")
    .description("show quality, cost, time and tool failures, for each blueprint")
    .addOption(new Option("--by <period>", "and for each period").choices(["day", "week", "month"]))
    .action(loadWhenRun(() => import("./stats.ts")));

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
    .action(loadWhenRun(() => import("./label.ts")));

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
    .action(loadWhenRun(() => import("./replay.ts")));

  program
    .command("eval")
    .description("run suites of cases, and grade what each left behind")
    .argument("<suite...>")
    .option("-k, --k <number>", "how many trials must all pass", wholeNumberUpTo(1_000), 3)
    .option("--trials <number>", "how many to make of each case (default: k)", wholeNumberUpTo(1_000))
    .option("--case <glob>", "only these cases")
    .option("--threshold <share>", "the least pass^k that passes (default: the suite's)", numberUpTo(1))
    .option("--baseline", "also run each case as a single tool loop")
    .option("--max-cost <usd>", "for all the trials together", numberUpTo(1e6), 20)
    .option("--parallel <number>", "trials at a time", wholeNumberUpTo(64), 2)
    .option("--out <file>", "also write the JSON here")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./eval.ts")));

  program
    .command("memory")
    .description("list, show or forget lessons and playbooks")
    .addArgument(new Argument("[action]").choices(["list", "show", "forget"]).default("list"))
    .argument("[ids...]")
    .option("--blueprint <name>", "only those of this blueprint")
    .option("--scope <text>", "only those of this scope")
    .option("--all", "with forget, all that the other flags leave")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./memory.ts")));
}

/** Declares a command that reads many runs, with the flags that choose the runs. */
function declareWithRunFilter(program: Command, name: string) {
  return program
    .command(name)
    .option("--blueprint <name>", "only the runs of this blueprint")
    .option(...SCOPE_FILTER)
    .option(
      "--since <time>",
      "only those that started then or later: a date, a moment, or a time ago such as 7d",
    )
    .option("--until <time>", "only those that started before then")
    .option(...JSON_FLAG);
}
