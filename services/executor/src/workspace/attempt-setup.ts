import { messageOf } from "@tercet/base";
import type { WorkspaceSetup } from "@tercet/contracts";
import { type Checkout, type Sandbox, SetupInstaller } from "@tercet/workspace";
import type { AttemptFiles } from "./attempt-files.ts";

/**
 * Keeps what setup makes up to date in one attempt's files. A setup that fails stops no call, because the model needs
 * its tools to find the cause and to mend it.
 */
export class AttemptSetup {
  readonly #installer: SetupInstaller | undefined;
  readonly #acceptedTree: string;
  #failure: { tree: string; message: string } | undefined;

  constructor(files: AttemptFiles, setup: WorkspaceSetup | undefined, sandbox: Sandbox) {
    this.#installer = setup && new SetupInstaller(files.repository, sandbox, setup);
    this.#acceptedTree = files.acceptedSnapshot.tree;
  }

  /** A file tool may read an installed package, but is not worth running setup again for. */
  async installBeforeFileTool(checkout: Checkout, tree: string, signal: AbortSignal): Promise<void> {
    if (!this.#failure && !this.#installer?.hasInstalledInto(checkout))
      await this.installBeforeCommand(checkout, tree, signal);
  }

  /** Resolves to a note for the model if setup fails on these files. */
  async installBeforeCommand(
    checkout: Checkout,
    tree: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    if (this.#failure?.tree !== tree) {
      // Any file may hold the mend for a failure, and not only one that lists dependencies.
      const options = { onCurrentFiles: this.#failure !== undefined };
      this.#failure = await this.#installer
        ?.install(checkout, { accepted: this.#acceptedTree, current: tree }, signal, options)
        .then(
          () => undefined,
          (error: unknown) => ({ tree, message: messageOf(error) }),
        );
      signal.throwIfAborted();
    }
    return this.#failure?.message;
  }
}
