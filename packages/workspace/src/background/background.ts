import { InputError } from "@tercet/base";
import { Browser } from "../browser/browser.ts";
import { Loopback } from "../sandbox/loopback.ts";
import { nodeProgramCommand } from "../sandbox/node-command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { withScratchFolders } from "../sandbox/scratch-folders.ts";
import type { Checkout } from "../snapshots/checkout.ts";
import type { Repository } from "../snapshots/repository.ts";
import { BackgroundCommand } from "./background-command.ts";
import { BackgroundCopy } from "./background-copy.ts";

const MOST_RUNNING = 8;
const PROBE_ALLOWANCE_MS = 30_000;

const WAIT_FOR_PORT_PROGRAM = `
const [port, waitMs] = process.argv.slice(1).map(Number);
process.exitCode = 1;
const tryHost = (host) =>
  require("node:net").connect(port, host, () => process.exit(0))
    .on("error", () => performance.now() < waitMs && setTimeout(tryHost, 50, host));
["127.0.0.1", "::1"].forEach(tryHost);
`;

/** All that one attempt keeps running between its calls: commands and a browser, on a loopback of their own. */
export class Background {
  /** By the id that the attempt knows each by. Those that have ended stay, so that their output can be read. */
  readonly commands = new Map<number, BackgroundCommand>();
  readonly #sandbox: Sandbox;
  readonly #repository: Repository;
  #loopback: Loopback | undefined;
  #copy: BackgroundCopy | undefined;
  #browser: Browser | undefined;

  constructor(sandbox: Sandbox, repository: Repository) {
    this.#sandbox = sandbox;
    this.#repository = repository;
  }

  /** What another command must join in order to reach the running ones. */
  get loopbackInUse(): Loopback | undefined {
    return this.#countRunning() > 0 ? this.#loopback : undefined;
  }

  async start(
    command: string,
    { id, checkout, tree, signal }: { id: number; checkout: Checkout; tree: string; signal: AbortSignal },
  ): Promise<BackgroundCommand> {
    if (this.#countRunning() >= MOST_RUNNING)
      throw new InputError(`${MOST_RUNNING} commands are running, which is the limit. Stop one first.`);
    const loopback = await this.#openLoopback();
    const { root, home, origin } = checkout;
    // A first command adds the files that toolchains look for to the home folder, and the copy needs them too.
    if (!this.#copy) await this.#sandbox.run("true", { root, home, origin, signal });
    this.#copy ??= await BackgroundCopy.create(this.#repository, checkout, tree);
    await this.#copy.update(checkout, { sandbox: this.#sandbox, signal });
    await this.commands.get(id)?.stop();
    const options = { root, home, origin, copy: this.#copy.folders, loopback };
    const started = new BackgroundCommand(this.#sandbox, command, options);
    this.commands.set(id, started);
    return started;
  }

  /** Resolves to whether something listens on the port before the time is up. With no time, it looks once. */
  async waitForPort(port: number, { timeout, signal }: { timeout: number; signal: AbortSignal }) {
    const loopback = await this.#openLoopback();
    const command = nodeProgramCommand(WAIT_FOR_PORT_PROGRAM, String(port), String(timeout));
    const { ok } = await withScratchFolders(
      (scratch) =>
        this.#sandbox.run(command, { ...scratch, loopback, timeout: timeout + PROBE_ALLOWANCE_MS, signal }),
      this.#repository.folder,
    );
    return ok;
  }

  /** Lets the running commands see what has changed in the step's files. */
  async followChanges(checkout: Checkout, signal: AbortSignal): Promise<void> {
    if (this.#countRunning() > 0) await this.#copy?.update(checkout, { sandbox: this.#sandbox, signal });
  }

  /** The files of the first command's tree that are no longer as they were, in the commands' copy. */
  async listAlteredFiles(): Promise<string[]> {
    return (await this.#copy?.listAlteredFiles()) ?? [];
  }

  async openBrowser(): Promise<Browser> {
    const loopback = await this.#openLoopback();
    this.#browser ??= new Browser(this.#sandbox, { loopback, scratchFolder: this.#repository.folder });
    return this.#browser;
  }

  /** Ends everything, and deletes what the commands wrote. New commands may be started afterwards. */
  async stopAll(): Promise<void> {
    const [browser, copy, loopback] = [this.#browser, this.#copy, this.#loopback];
    this.#browser = this.#copy = this.#loopback = undefined;
    await Promise.all([browser?.close(), ...[...this.commands.values()].map((command) => command.stop())]);
    loopback?.close();
    await copy?.remove();
  }

  #countRunning(): number {
    return [...this.commands.values()].filter(({ ending }) => !ending).length;
  }

  async #openLoopback(): Promise<Loopback | undefined> {
    this.#loopback ??= await Loopback.createFor(this.#sandbox.settings);
    return this.#loopback;
  }
}
