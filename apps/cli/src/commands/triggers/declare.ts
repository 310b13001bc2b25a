import { Argument, type Command } from "commander";
import { JSON_FLAG, loadWhenRun } from "../declaration-parts.ts";

/** The commands through which the clock or an MCP client starts runs. */
export function declareTriggerCommands(program: Command): void {
  program
    .command("schedules")
    .description("show each schedule's next and last runs, or fire one now")
    .addArgument(new Argument("[action]").choices(["list", "fire"]).default("list"))
    .argument("[name]", "the schedule to fire, or whose latest ticks to list")
    .option("--detach", "with fire, print the run's id, and do not follow")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./schedules.ts")));

  program
    .command("mcp")
    .description("serve the pipeline as MCP tools, on standard input and output")
    .option("--wait <time>", "how long a call waits before it says that the work goes on", "50s")
    .action(loadWhenRun(() => import("./mcp.ts")));
}
