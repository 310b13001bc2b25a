import type { Program } from "@tercet/contracts";
import type { CommandFolders } from "../sandbox/command-folders.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

const PROGRAM_NAMES = ["node", "npm", "pnpm", "python3", "cargo", "java", "make", "git"];

/** Lists the well-known programs that a command in these folders can start. */
export async function listPrograms(
  sandbox: Sandbox,
  { root, home, origin }: CommandFolders,
  signal: AbortSignal,
): Promise<Program[]> {
  const script = `for name in ${PROGRAM_NAMES.join(" ")}; do command -v $name >/dev/null && echo $name; done`;
  const { output } = await sandbox.run(script, { root, home, origin, signal });
  return PROGRAM_NAMES.filter((name) => output.split("\n").includes(name)).map((name) => ({ name }));
}
