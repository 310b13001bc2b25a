import { Argument, type Command } from "commander";
import { JSON_FLAG, loadWhenRun, wholeNumberUpTo } from "../declaration-parts.ts";

/** The commands that set Tercet up and start its processes. */
export function declareStartingCommands(program: Command): void {
  program
    .command("demo")
    .description("run the refund example on a private local stack")
    .option("--live", "use Claude in place of the scripted model")
    .option("--open", "show it in the console, where you approve the refunds")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./demo.ts")));

  program
    .command("init")
    .description("write a commented config")
    .action(loadWhenRun(() => import("./init.ts")));

  program
    .command("up")
    .description("start a local stack, and keep it until Ctrl-C")
    .option("--port <number>", "the port for NATS, if it is free", wholeNumberUpTo(65_535), 4222)
    .action(loadWhenRun(() => import("./up.ts")));

  program
    .command("serve")
    .description("run one service")
    .addArgument(
      new Argument("<service>").choices(["orchestrator", "planner", "executor", "critic", "gateway"]),
    )
    .option("--specialist <name...>", "for an executor: whose steps it takes (default: default)")
    .action(loadWhenRun(() => import("./serve.ts")));
}
