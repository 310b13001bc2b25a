import { forwardAbort, InputError, type JsonObject, sleep } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import { OUTPUT_TOOL, SHELL_TOOL, START_TOOL, STOP_TOOL, type Tool } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { callsIn } from "@tercet/run";
import type { Background, BackgroundCommand } from "@tercet/workspace";
import * as z from "zod";
import type { ToolReply } from "../tools/toolbox.ts";
import type { AttemptFiles } from "./attempt-files.ts";
import type { AttemptSetup } from "./attempt-setup.ts";

const PORT_WAIT_MS = 60_000;
/** Most commands that cannot start at all have failed by then. */
const FIRST_OUTPUT_WAIT_MS = 1_000;
/** A server says where it listens just after it has begun to. */
const WAIT_AFTER_PORT_MS = 100;

const StartArguments = z.object({
  command: z.string().min(1),
  port: z
    .int()
    .min(1024)
    .max(65_535)
    .optional()
    .describe(`The call waits until this port takes connections, for up to ${PORT_WAIT_MS / 1000} s`),
});
const StopArguments = z.object({ id: z.int() });
const OutputArguments = StopArguments.extend({
  wait_seconds: z.number().min(0).max(60).optional().describe("First waits this long, or until it ends"),
});

export function backgroundToolDefinitions({ network, sandbox }: WorkspaceSettings): Tool[] {
  const policy = { identity: [], effect: "workspace", approval: "never" } satisfies Partial<Tool>;
  return [
    {
      name: START_TOOL,
      description: [
        "Starts a command with sh in the background, such as a server, and gives its id and first output. It runs until you stop it or finish.",
        !sandbox
          ? "Later commands reach it on localhost."
          : `It has no network but a localhost of this attempt's own, where later commands reach it${network ? `. While it runs, ${SHELL_TOOL} has only that network too` : ""}.`,
        "Background commands share a copy of your files, which follows your edits. What they write stays in that copy: it lasts over a restart, only they see it, and it is no part of your changes.",
      ].join(" "),
      input_schema: answerSchema(StartArguments),
      ...policy,
      // With no sandbox it has all that the shell has, and so gets the shell's policy.
      ...(network && !sandbox && { effect: "write", approval: "always" }),
    },
    {
      name: OUTPUT_TOOL,
      description:
        "Gives what a background command has printed since you last read it, and whether it still runs.",
      input_schema: answerSchema(OutputArguments),
      polling: true,
      ...policy,
    },
    {
      name: STOP_TOOL,
      description: "Kills a background command, with all that it started.",
      input_schema: answerSchema(StopArguments),
      ...policy,
    },
  ];
}

interface BackgroundToolContext {
  background: Background;
  files: AttemptFiles;
  setup: AttemptSetup;
  signal: AbortSignal;
}

export async function runBackgroundTool(
  name: string,
  args: JsonObject,
  context: BackgroundToolContext,
): Promise<ToolReply> {
  if (name === START_TOOL) return start(StartArguments.parse(args), context);
  const { id, wait_seconds = 0 } = OutputArguments.parse(args);
  const command = context.background.commands.get(id);
  if (!command) throw new InputError(`There is no background command ${id}.`);
  if (name === STOP_TOOL) await command.stop();
  else await waitWhileRunning(command, context.signal, (signal) => sleep(wait_seconds * 1000, signal));
  return { ok: true, text: takeReport(id, command) };
}

async function start(
  { command, port }: z.infer<typeof StartArguments>,
  { background, files, setup, signal }: BackgroundToolContext,
): Promise<ToolReply> {
  // Otherwise an older server, with older code, would be taken for this one.
  if (port && (await background.waitForPort(port, { timeout: 0, signal })))
    throw new InputError(
      `Port ${port} is taken already, so nothing was started. Stop the command that has it.`,
    );
  // An id that is counted in the journal is never given twice, even by another worker.
  const id = callsIn(files.journalEntries).filter(({ tool }) => tool === START_TOOL).length;
  const { started, setupProblem } = await files.runReadOnly(async (checkout, tree) => ({
    setupProblem: await setup.installBeforeCommand(checkout, tree, signal),
    started: await background.start(command, { id, checkout, tree, signal }),
  }));
  const isListening = await waitWhileRunning(started, signal, async (waitSignal) => {
    const isOpen =
      port && (await background.waitForPort(port, { timeout: PORT_WAIT_MS, signal: waitSignal }));
    await sleep(port ? WAIT_AFTER_PORT_MS : FIRST_OUTPUT_WAIT_MS, waitSignal);
    return isOpen;
  });
  const portState = isListening
    ? `, and port ${port} takes connections`
    : `, but nothing has listened on port ${port} in ${PORT_WAIT_MS / 1000} s`;
  const setupNotice = setupProblem ? `\n[The command ran without an up-to-date setup. ${setupProblem}]` : "";
  return {
    ok: !started.hasFailed && (!port || (isListening === true && !started.ending)),
    text: takeReport(id, started, port ? portState : "") + setupNotice,
  };
}

/** Cuts the wait short if the command ends, and then resolves to `undefined`. */
async function waitWhileRunning<T>(
  command: BackgroundCommand,
  signal: AbortSignal,
  wait: (signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const waiting = new AbortController();
  const unlink = forwardAbort(signal, waiting);
  void command.whenEnded.then(() => waiting.abort());
  const outcome = await wait(waiting.signal)
    .catch((error: unknown) => (waiting.signal.aborted ? undefined : Promise.reject(error)))
    .finally(unlink);
  signal.throwIfAborted();
  return outcome;
}

const commandsWithKnownEnding = new WeakSet<BackgroundCommand>();

function takeReport(id: number, command: BackgroundCommand, whileRunning = ""): string {
  if (command.ending) commandsWithKnownEnding.add(command);
  const state = command.ending ?? `is running${whileRunning}`;
  return `Background command ${id} ${state}.\n${command.takeOutput() || "[No new output.]"}`;
}

/** Tells of each command that has ended by itself, once. */
export function takeNewEndings({ commands }: Background): string[] {
  return [...commands].flatMap(([id, command]) => {
    if (!command.ending || commandsWithKnownEnding.has(command)) return [];
    commandsWithKnownEnding.add(command);
    return [`Background command ${id} ${command.ending}.`];
  });
}
