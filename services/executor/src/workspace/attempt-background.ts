import { InputError, type JsonObject, messageOf } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import { BROWSER_TOOL_PREFIX, START_TOOL } from "@tercet/contracts";
import { callsIn, isBrowserTool } from "@tercet/run";
import { Background, type Checkout, type Sandbox } from "@tercet/workspace";
import type { ToolReply } from "../tools/toolbox.ts";
import type { AttemptFiles } from "./attempt-files.ts";
import type { AttemptSetup } from "./attempt-setup.ts";
import { runBackgroundTool, takeNewEndings } from "./background-tools.ts";
import { runBrowserTool } from "./browser-tools.ts";
import { describePaths } from "./listing.ts";

const BACKGROUND_LOST =
  "This attempt was interrupted, and has been resumed. Your background commands are gone, with all that they wrote, and so are the browser's pages and storage. Start again what you need.";

interface AttemptBackgroundDeps {
  files: AttemptFiles;
  setup: AttemptSetup;
  sandbox: Sandbox;
  redactor: Redactor;
  /** A step that has no tool to change the files must not change them through a background command either. */
  mayChangeFiles: boolean;
}

/** Runs one attempt's calls to the background and browser tools, and keeps its model told of what is running. */
export class AttemptBackground {
  readonly #deps: AttemptBackgroundDeps;
  #updateProblem: string | undefined;

  constructor(deps: AttemptBackgroundDeps) {
    this.#deps = deps;
  }

  async call(name: string, args: JsonObject, signal: AbortSignal): Promise<ToolReply> {
    const { files, sandbox, mayChangeFiles } = this.#deps;
    files.background ??= new Background(sandbox, files.repository);
    const { background } = files;
    const run = isBrowserTool(name) ? runBrowserTool : runBackgroundTool;
    const reply = await run(name, args, { ...this.#deps, background, signal });
    const altered = mayChangeFiles ? [] : await background.listAlteredFiles();
    if (altered.length === 0) return reply;
    // What the call showed is dropped, because it says nothing about the files that the step was given.
    await background.stopAll();
    throw new InputError(
      `This step may not change the files, and a background command changed ${describePaths(altered)}. That was undone, and every background command and the browser were stopped. A command may add files, so have a program keep its data in a new file or in /tmp.`,
    );
  }

  /** A failure here is no failure of the call that changed the files. */
  async followChanges(checkout: Checkout, signal: AbortSignal): Promise<void> {
    await this.#deps.files.background?.followChanges(checkout, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      this.#updateProblem = `Your background commands may not see this change to the files (${messageOf(error)}).`;
    });
  }

  /** Is asked before a call, which may start a new background. */
  findLoss(): string | undefined {
    const { background, journalEntries } = this.#deps.files;
    if (background) return undefined;
    const calls = callsIn(journalEntries);
    const lastStart = calls.findLastIndex(
      ({ tool, result }) =>
        [START_TOOL, `${BROWSER_TOOL_PREFIX}open`].includes(tool) && result && !result.answered_by,
    );
    const wasTold = calls.slice(lastStart + 1).some(({ result }) => result?.note?.includes(BACKGROUND_LOST));
    return lastStart >= 0 && !wasTold ? BACKGROUND_LOST : undefined;
  }

  /** Is asked after a call. */
  takeNews(): (string | undefined)[] {
    const { background } = this.#deps.files;
    const news = [this.#updateProblem, ...(background ? takeNewEndings(background) : [])];
    this.#updateProblem = undefined;
    return news;
  }
}
