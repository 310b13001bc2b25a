import { type Command, Option } from "commander";
import { JSON_FLAG, loadWhenRun } from "../declaration-parts.ts";

/** The commands about the files that a run changed. */
export function declareWorkspaceCommands(program: Command): void {
  program
    .command("diff")
    .description("show what a run's accepted steps changed in its workspace")
    .argument("[run]", "by default, the latest run on the repository that you are in")
    .option("--step <id>", "what this step's last attempt changed, accepted or not")
    .addOption(
      new Option("--checkpoint <id>", "all that differs from the upload at this point").conflicts("step"),
    )
    .addOption(new Option("--checkpoints", "list the checkpoints").conflicts("checkpoint"))
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./diff.ts")));

  program
    .command("apply")
    .description("write a run's accepted changes to the folder that was uploaded")
    .argument("[run]", "by default, the latest run on the repository that you are in")
    .option("--workspace <folder>", "write to this folder instead")
    .option("--checkpoint <id>", "write the files as they were at this point")
    .option(
      "--branch <name>",
      "commit to a new git branch in place of the working files, and print a pull request's body",
    )
    .option("--message <text>", "with --branch, the commit's message (default: the executor's)")
    .option(...JSON_FLAG)
    .action(loadWhenRun(() => import("./apply.ts")));

  program
    .command("exec")
    .description("run one command as a step would: on a copy of a folder, after setup, in the sandbox")
    .argument("<command...>", "after --, a program and its arguments, or one line for the shell")
    .option("--workspace <folder>", "the folder to copy; the folder itself is not changed", ".")
    .option("--setup <command>", "in place of the blueprint's setup, or the one that is inferred")
    .option("--no-setup", "run no setup")
    .option("--blueprint <name>", "use this blueprint's setup")
    .action(loadWhenRun(() => import("./exec.ts")));
}
