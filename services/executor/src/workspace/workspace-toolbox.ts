import { InputError, type JsonObject, messageOf } from "@tercet/base";
import { BusError } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import { type Catalogue, SHELL_TOOL, type StepWorkspace, type Tool, type ToolCall } from "@tercet/contracts";
import { describeChanges, isWorkspaceTool } from "@tercet/run";
import { type Checkout, type Sandbox, SetupInstaller } from "@tercet/workspace";
import { type CallOptions, type Toolbox, type ToolReply, WORKER_STOPPED_REPLY } from "../tools/toolbox.ts";
import type { AttemptFiles } from "./attempt-files.ts";
import { FILE_TOOLS, type FileTool } from "./file-tools.ts";

const NOTHING_CHANGED =
  "The workspace is as it was: the file is the same, or is ignored and will not be kept.";

const IGNORED_FILES_LOST =
  "This call had a new copy of your files. It has all your changes, but no ignored file that an earlier command made, such as a build. Make those again if you need them.";

interface WorkspaceToolboxDeps {
  files: AttemptFiles;
  workspace: StepWorkspace;
  sandbox: Sandbox;
  redactor: Redactor;
}

/**
 * Runs calls to the workspace tools on one attempt's files, and passes every other call to the toolbox that
 * it wraps.
 */
export class WorkspaceToolbox implements Toolbox {
  readonly whenStarted: Promise<void>;
  readonly #otherTools: Toolbox;
  readonly #deps: WorkspaceToolboxDeps;
  readonly #installer: SetupInstaller | undefined;
  #setupProblem: string | undefined;

  constructor(toolbox: Toolbox, deps: WorkspaceToolboxDeps) {
    const { files, workspace, sandbox } = deps;
    this.whenStarted = toolbox.whenStarted;
    this.#otherTools = toolbox;
    this.#deps = deps;
    this.#installer = workspace.setup && new SetupInstaller(files.repository, sandbox, workspace.setup);
  }

  get catalogue(): Catalogue {
    return this.#otherTools.catalogue;
  }

  async waitForTool(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const refusal = name === SHELL_TOOL ? await this.#deps.sandbox.probeForRefusal() : undefined;
    if (refusal) throw new Error(refusal);
    return this.#otherTools.waitForTool(name, signal);
  }

  async call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply> {
    if (!isWorkspaceTool(tool.name)) return this.#otherTools.call(tool, call, options);
    const { redactor } = this.#deps;
    const fileTool = FILE_TOOLS[tool.name.slice(tool.name.indexOf("__") + 2)];
    const refusal = fileTool?.mutates === false ? undefined : redactor.refusalOf(call.arguments);
    if (refusal) return refusal;
    const pendingReply = fileTool
      ? this.#runFileTool(fileTool, call.arguments, options.signal)
      : this.#runCommand(String(call.arguments.command), options);
    const { text, files, ok, not_made } = await pendingReply.catch((error: unknown): ToolReply => {
      if (options.signal.aborted || error instanceof BusError || call.effect === "write") throw error;
      return {
        ok: false,
        text: `${messageOf(error)}${fileTool ? "" : " The command's changes were dropped."}`,
      };
    });
    const textWithChanges = files ? `${text.trimEnd()}\n[Files: ${describeChanges(files.changed)}]` : text;
    const note = this.#deps.files.takeLossOfIgnoredFiles() ? IGNORED_FILES_LOST : undefined;
    return { ok, files, not_made, note, text: redactor.text(fileTool ? text : textWithChanges) };
  }

  async #runFileTool({ run, mutates }: FileTool, args: JsonObject, signal: AbortSignal): Promise<ToolReply> {
    const { files: attemptFiles } = this.#deps;
    const action = async (checkout: Checkout, tree: string): Promise<ToolReply> => {
      // The model needs the file tools to mend a failing setup. So a file tool does not try a failed setup
      // again, and does not fail because of it.
      if (!this.#setupProblem) await this.#installSetupFiles(checkout, tree, signal);
      try {
        return {
          ok: true,
          text: await run(args, { root: checkout.root, tree, repository: attemptFiles.repository, signal }),
        };
      } catch (error) {
        if (error instanceof InputError) return { ok: false, text: error.message };
        // Any other error may have left a file half written, and throwing drops the change.
        throw new Error(messageOf(error).replaceAll(`${checkout.root}/`, ""));
      }
    };
    if (!mutates) return attemptFiles.runReadOnly(action);
    const { value, files } = await attemptFiles.runAndSnapshot(action, signal);
    return value.ok && !files ? { ok: true, text: NOTHING_CHANGED } : { ...value, files };
  }

  async #runCommand(command: string, { signal, waitForClearance }: CallOptions): Promise<ToolReply> {
    const { sandbox, files: attemptFiles } = this.#deps;
    const { value, files } = await attemptFiles.runAndSnapshot(async (checkout, tree): Promise<ToolReply> => {
      await this.#installSetupFiles(checkout, tree, signal);
      if (this.#setupProblem)
        return { ok: false, text: `The command was not run. ${this.#setupProblem}`, not_made: true };
      if (waitForClearance && !(await waitForClearance())) return WORKER_STOPPED_REPLY;
      const { network } = sandbox.settings;
      const { ok, ending, output } = await sandbox.run(command, { root: checkout.root, network, signal });
      return { ok, text: ok ? output : `The command ${ending}.\n${output}` };
    }, signal);
    return { ...value, files };
  }

  async #installSetupFiles(checkout: Checkout, current: string, signal: AbortSignal): Promise<void> {
    const trees = { accepted: this.#deps.files.acceptedSnapshot.tree, current };
    this.#setupProblem = await this.#installer
      ?.install(checkout, trees, signal)
      .then(() => undefined, messageOf);
    signal.throwIfAborted();
  }
}
