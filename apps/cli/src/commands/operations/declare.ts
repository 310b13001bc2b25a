import { Argument, type Command } from "commander";
import { JSON_FLAG, loadWhenRun } from "../declaration-parts.ts";

/** The commands for whoever operates a deployment. */
export function declareOperationsCommands(program: Command): void {
  program
    .command("dead")
    .description("list dead letters, send them again, or drop them")
    .addArgument(new Argument("[action]").choices(["list", "resend", "drop"]).default("list"))
    .argument("[numbers...]", "the letters to send again or drop")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./dead.ts")));

  program
    .command("tools")
    .description("list the tools, each with its effect and whether it asks for approval")
    .option("--specialist <name>", "those of this specialist's executors", "default")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./tools.ts")));

  program
    .command("login")
    .description("sign in to a tool server that uses OAuth, for all executors")
    .argument("<server>", "the server's name in the config")
    .option("--no-browser", "only print the address of the sign-in page")
    .action(loadWhenRun(() => import("./login.ts")));

  program
    .command("logout")
    .description("sign out of a tool server")
    .argument("<server>", "the server's name in the config")
    .action(loadWhenRun(() => import("./logout.ts")));

  program
    .command("status")
    .description("show each role's workers and backlog")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./status.ts")));

  program
    .command("erase")
    .description("cancel a run or a scope's runs, and remove all that is stored of them")
    .argument("[run]", "the runs that it retries or continues, or that retry or continue it, go too")
    .option("--scope <path>", "every run of this scope, and of those below it")
    .option("--yes", "with --scope, erase them; without it, they are only counted")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./erase.ts")));
  program
    .command("keys")
    .description("make a key for each role and client, and the NATS permissions for them")
    .option("--out <folder>", "where they are kept", "keys")
    .option("--client <name...>", "who may submit, read, answer and cancel (at first: operator)")
    .option(
      "--submitter <name...>",
      "who may submit, and steer and hear of only its own runs (at first: app)",
    )
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./keys.ts")));

  program
    .command("migrate")
    .description("create and update the streams and consumers, as the admin")
    .option("--specialist <name...>", "make a queue for these, beside those of the config's blueprints")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./migrate.ts")));

  program
    .command("hold")
    .description(
      "after restoring a backup, and before any executor starts: hold every unfinished run for a person",
    )
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./hold.ts")));

  program
    .command("doctor")
    .description("check the config, bus, credentials, models, tool servers, workers, sandbox and browser")
    .option("--workspace <folder>", "also try this folder's setup, and list the programs that commands see")
    .option("--setup <command>", "try this setup instead")
    .option("--no-setup", "run no setup")
    .option("--blueprint <name>", "try this blueprint's setup and browser instead")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./doctor.ts")));
}
