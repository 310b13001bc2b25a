import { BusError } from "@tercet/bus";
import {
  type Catalogue,
  describeChanges,
  InputError,
  isWorkspaceTool,
  type JsonObject,
  messageOf,
  SHELL,
  type StepWorkspace,
  type Tool,
  type ToolCall,
} from "@tercet/contracts";
import type { Redactor } from "@tercet/runtime";
import { type Checkout, Installer, type Sandbox } from "@tercet/workspace";
import { type CallOptions, STOPPED, type Toolbox, type ToolReply } from "../tools/toolbox.ts";
import type { AttemptFiles } from "./attempt-files.ts";
import { FILE_TOOLS, type FileTool } from "./file-tools.ts";

const NOTHING_CHANGED =
  "The workspace is as it was: the file is the same, or is ignored and will not be kept.";

interface Means {
  files: AttemptFiles;
  workspace: StepWorkspace;
  sandbox: Sandbox;
  redactor: Redactor;
}

/** Makes the workspace's calls on one attempt's files, and passes the others on. */
export class WorkspaceToolbox implements Toolbox {
  readonly started: Promise<void>;
  readonly #others: Toolbox;
  readonly #means: Means;
  readonly #installer: Installer | undefined;
  #setupProblem: string | undefined;

  constructor(toolbox: Toolbox, means: Means) {
    const { files, workspace, sandbox } = means;
    this.started = toolbox.started;
    this.#others = toolbox;
    this.#means = means;
    this.#installer = workspace.setup && new Installer(files.repository, sandbox, workspace.setup);
  }

  get catalogue(): Catalogue {
    return this.#others.catalogue;
  }

  async reach(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const refusal = name === SHELL ? await this.#means.sandbox.refusal() : undefined;
    if (refusal) throw new Error(refusal);
    return this.#others.reach(name, signal);
  }

  async call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply> {
    if (!isWorkspaceTool(tool.name)) return this.#others.call(tool, call, options);
    const { redactor } = this.#means;
    const fileTool = FILE_TOOLS[tool.name.slice(tool.name.indexOf("__") + 2)];
    const refusal = fileTool?.mutates === false ? undefined : redactor.refusalOf(call.arguments);
    if (refusal) return refusal;
    const making = fileTool
      ? this.#useFile(fileTool, call.arguments, options.signal)
      : this.#runCommand(String(call.arguments.command), options);
    const { text, files, ok, not_made } = await making.catch((error: unknown): ToolReply => {
      if (options.signal.aborted || error instanceof BusError || call.effect === "write") throw error;
      return {
        ok: false,
        text: `${messageOf(error)}${fileTool ? "" : " The command's changes were dropped."}`,
      };
    });
    const said = files ? `${text.trimEnd()}\n[Files: ${describeChanges(files.changed)}]` : text;
    return { ok, files, not_made, text: redactor.text(fileTool ? text : said) };
  }

  async #useFile({ run, mutates }: FileTool, args: JsonObject, signal: AbortSignal): Promise<ToolReply> {
    const { files: attempt } = this.#means;
    const act = async (checkout: Checkout, tree: string): Promise<ToolReply> => {
      // A file tool is what would mend a setup that fails, so it neither waits for another try nor fails with it.
      if (!this.#setupProblem) await this.#install(checkout, tree, signal);
      try {
        return {
          ok: true,
          text: await run(args, { root: checkout.root, tree, repository: attempt.repository, signal }),
        };
      } catch (error) {
        if (error instanceof InputError) return { ok: false, text: error.message };
        // Any other may have left half a file, and throwing drops the change.
        throw new Error(messageOf(error).replaceAll(`${checkout.root}/`, ""));
      }
    };
    if (!mutates) return attempt.look(act);
    const { value, files } = await attempt.change(act, signal);
    return value.ok && !files ? { ok: true, text: NOTHING_CHANGED } : { ...value, files };
  }

  async #runCommand(command: string, { signal, maySend }: CallOptions): Promise<ToolReply> {
    const { sandbox, files: attempt } = this.#means;
    const { value, files } = await attempt.change(async (checkout, tree): Promise<ToolReply> => {
      await this.#install(checkout, tree, signal);
      if (this.#setupProblem)
        return { ok: false, text: `The command was not run. ${this.#setupProblem}`, not_made: true };
      if (maySend && !(await maySend())) return STOPPED;
      const { network } = sandbox.settings;
      const { ok, ending, output } = await sandbox.run(command, { root: checkout.root, network, signal });
      return { ok, text: ok ? output : `The command ${ending}.\n${output}` };
    }, signal);
    return { ...value, files };
  }

  async #install(checkout: Checkout, current: string, signal: AbortSignal): Promise<void> {
    const trees = { accepted: this.#means.files.accepted.tree, current };
    this.#setupProblem = await this.#installer
      ?.install(checkout, trees, signal)
      .then(() => undefined, messageOf);
    signal.throwIfAborted();
  }
}
