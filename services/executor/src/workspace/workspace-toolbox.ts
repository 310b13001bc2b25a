import { InputError, type JsonObject, messageOf } from "@tercet/base";
import { BusError } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import {
  type Catalogue,
  SHELL_TOOL,
  START_TOOL,
  type StepWorkspace,
  type Tool,
  type ToolCall,
  UNPIN_TOOL,
} from "@tercet/contracts";
import { describeChanges, isBrowserTool, isWorkspaceTool } from "@tercet/run";
import { type Checkout, findBrowserProblem, type Sandbox } from "@tercet/workspace";
import { type CallOptions, type Toolbox, type ToolReply, WORKER_STOPPED_REPLY } from "../tools/toolbox.ts";
import { AttemptBackground } from "./attempt-background.ts";
import type { AttemptFiles } from "./attempt-files.ts";
import { AttemptSetup } from "./attempt-setup.ts";
import type { FileTool } from "./file-tool.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { describeIgnoredFile, describeUnappliedChanges, watchForIgnoredFiles } from "./unkept-files.ts";
import { replyToUnpin } from "./unpin-tool.ts";
import { findNoticeWrittenByCommand } from "./written-back.ts";

const NOTHING_CHANGED = "The workspace is as it was, because the file already had this content.";

const IGNORED_FILES_LOST =
  "This call had a new copy of your files. It has all your changes, but no ignored file that an earlier command made, such as a build. Make those again if you need them.";

/** The command is known to have run, and its changes to the files must be dropped. */
class UnusableChangesError extends Error {
  override name = "UnusableChangesError";
}

interface WorkspaceToolboxDeps {
  files: AttemptFiles;
  workspace: StepWorkspace;
  sandbox: Sandbox;
  redactor: Redactor;
  mayChangeFiles: boolean;
}

/**
 * Runs calls to the workspace tools on one attempt's files, and passes every other call to the toolbox that
 * it wraps.
 */
export class WorkspaceToolbox implements Toolbox {
  readonly whenStarted: Promise<void>;
  readonly #otherTools: Toolbox;
  readonly #deps: WorkspaceToolboxDeps;
  readonly #setup: AttemptSetup;
  readonly #background: AttemptBackground;

  constructor(toolbox: Toolbox, deps: WorkspaceToolboxDeps) {
    const { files, workspace, sandbox } = deps;
    this.whenStarted = toolbox.whenStarted;
    this.#otherTools = toolbox;
    this.#deps = deps;
    this.#setup = new AttemptSetup(files, workspace.setup, sandbox);
    this.#background = new AttemptBackground({ ...deps, setup: this.#setup });
  }

  get catalogue(): Catalogue {
    return this.#otherTools.catalogue;
  }

  async waitForTool(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const { sandbox } = this.#deps;
    const refusal = isBrowserTool(name)
      ? await findBrowserProblem(sandbox)
      : [SHELL_TOOL, START_TOOL].includes(name) && (await sandbox.probeForRefusal());
    if (refusal) throw new Error(refusal);
    return this.#otherTools.waitForTool(name, signal);
  }

  async call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply> {
    if (!isWorkspaceTool(tool.name)) return this.#otherTools.call(tool, call, options);
    if (tool.name === UNPIN_TOOL) return replyToUnpin(call);
    const { redactor } = this.#deps;
    const fileTool = FILE_TOOLS[tool.name.slice(tool.name.indexOf("__") + 2)];
    const refusal = fileTool?.mutates === false ? undefined : redactor.refusalOf(call.arguments);
    if (refusal) return refusal;
    const backgroundLoss = this.#background.findLoss();
    const isShell = tool.name === SHELL_TOOL;
    const pendingReply = fileTool
      ? this.#runFileTool(fileTool, call.arguments, options.signal)
      : isShell
        ? this.#runCommand(String(call.arguments.command), options)
        : this.#background.call(tool.name, call.arguments, options.signal);
    const reply = await pendingReply.catch((error: unknown): ToolReply => {
      const isInDoubt = call.effect === "write" && !(error instanceof UnusableChangesError);
      if (options.signal.aborted || error instanceof BusError || isInDoubt) throw error;
      return {
        ok: false,
        text: `${messageOf(error)}${isShell ? " The command's changes were dropped." : ""}`,
      };
    });
    const { text, structured, images, files, ok, not_made } = reply;
    const textWithChanges = files ? `${text.trimEnd()}\n[Files: ${describeChanges(files.changed)}]` : text;
    const notes = [
      backgroundLoss,
      this.#deps.files.takeLossOfIgnoredFiles() && IGNORED_FILES_LOST,
      reply.note,
      files && describeUnappliedChanges(files.changed),
      ...this.#background.takeNews(),
    ];
    return {
      ok,
      files,
      not_made,
      note: redactor.text(notes.filter(Boolean).join(" ")) || undefined,
      text: redactor.text(fileTool ? text : textWithChanges),
      structured,
      images,
    };
  }

  async #runFileTool({ run, mutates }: FileTool, args: JsonObject, signal: AbortSignal): Promise<ToolReply> {
    const { files: attemptFiles, redactor } = this.#deps;
    const { repository, acceptedSnapshot } = attemptFiles;
    let ignoredFileNotice: string | undefined;
    const action = async (checkout: Checkout, tree: string): Promise<ToolReply> => {
      await this.#setup.installBeforeFileTool(checkout, tree, signal);
      if (mutates) await checkout.trackDeletedFilesOf(acceptedSnapshot.tree);
      try {
        const { root } = checkout;
        const reply = await run(args, {
          root,
          tree,
          acceptedTree: acceptedSnapshot.tree,
          repository,
          redactor,
          journalEntries: attemptFiles.journalEntries,
          signal,
        });
        if (mutates) {
          ignoredFileNotice = await describeIgnoredFile(checkout, String(args.path));
          await this.#background.followChanges(checkout, signal);
        }
        return { ok: true, ...reply };
      } catch (error) {
        if (error instanceof InputError) return { ok: false, text: error.message };
        // Any other error may have left a file half written, and throwing drops the change.
        throw new Error(messageOf(error).replaceAll(`${checkout.root}/`, ""));
      }
    };
    if (!mutates) return attemptFiles.runReadOnly(action);
    const { value, files } = await attemptFiles.runAndSnapshot(action, signal);
    return value.ok && !files
      ? { ok: true, text: ignoredFileNotice ?? NOTHING_CHANGED }
      : { ...value, files };
  }

  async #runCommand(command: string, { signal, waitForClearance }: CallOptions): Promise<ToolReply> {
    const { sandbox, files: attemptFiles } = this.#deps;
    const { value, files } = await attemptFiles.runAndSnapshot(async (checkout, tree): Promise<ToolReply> => {
      const setupProblem = await this.#setup.installBeforeCommand(checkout, tree, signal);
      await checkout.trackDeletedFilesOf(attemptFiles.acceptedSnapshot.tree);
      const describeNewIgnoredFiles = await watchForIgnoredFiles(checkout);
      if (waitForClearance && !(await waitForClearance())) return WORKER_STOPPED_REPLY;
      const loopback = attemptFiles.background?.loopbackInUse;
      const network = sandbox.settings.network && !loopback ? "all" : "none";
      const { root, home, origin } = checkout;
      const { ok, ending, output, stoppedAt } = await sandbox.run(command, {
        root,
        home,
        origin,
        network,
        loopback,
        signal,
      });
      if (stoppedAt === "disk") throw new UnusableChangesError(`The command ${ending}.`);
      const damage = await findNoticeWrittenByCommand(command, {
        checkout,
        tree,
        repository: attemptFiles.repository,
      });
      if (damage) throw new UnusableChangesError(damage);
      await this.#background.followChanges(checkout, signal);
      const setupNotice = setupProblem
        ? `\n[The command ran without an up-to-date setup. ${setupProblem}]`
        : "";
      return {
        ok,
        text: `${ok ? "" : `The command ${ending}.\n`}${output}${setupNotice}`,
        note: await describeNewIgnoredFiles(),
      };
    }, signal);
    return { ...value, files };
  }
}
