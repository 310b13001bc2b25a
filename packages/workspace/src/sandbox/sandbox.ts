import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import { LimitWatch } from "../limits/limit-watch.ts";
import type { Overrun } from "../limits/overrun.ts";
import { prepareRegistryAccess } from "../network/registry-access.ts";
import type { CommandFolders } from "./command-folders.ts";
import type { Loopback } from "./loopback.ts";
import { OutputHeadAndTail } from "./output-head-and-tail.ts";
import { signalGroup } from "./process-group.ts";
import { startProcess } from "./start-process.ts";
import { resolveVariables } from "./variables.ts";

const NO_SANDBOX_ADVICE =
  "to run them with no sandbox, so that a model's commands have all of this service's files, keys and network, set workspace: { sandbox: false } in the config";

export interface CommandOptions extends CommandFolders {
  signal: AbortSignal;
  /** `registries` is only a proxy, which reaches the package registries and the config's `setup_hosts`. */
  network?: "none" | "registries" | "all";
  /** The command shares this loopback with others, and has no other network. */
  loopback?: Loopback;
  /** In place of the config's `timeout`, in milliseconds. */
  timeout?: number;
  /** The command's standard input. */
  input?: Readable;
  /** Is given all of the output as it comes, byte for byte. */
  onOutput?(chunk: Buffer): void;
}

export interface CommandResult {
  ok: boolean;
  /** This is absent if the command was stopped, or killed by a signal. */
  exitCode: number | undefined;
  /** The limit that stopped the command. After `disk`, its folders are too large to be worth storing. */
  stoppedAt?: Overrun["limit"];
  /** How the command ended, such as "exited with 1". */
  ending: string;
  /** Standard output and error together, in order, and then a note of any host that was refused. */
  output: string;
}

/** Runs untrusted shell commands, each on one folder. */
export class Sandbox {
  readonly settings: WorkspaceSettings;
  #refusal: Promise<string | undefined> | undefined;

  constructor(settings: WorkspaceSettings) {
    this.settings = settings;
  }

  /**
   * Resolves to the reason if no command can be run here. The first call tries the sandbox, and later calls
   * reuse the answer.
   */
  probeForRefusal(): Promise<string | undefined> {
    this.#refusal ??= this.#probe();
    return this.#refusal;
  }

  async run(command: string, options: CommandOptions): Promise<CommandResult> {
    const refusal = await this.probeForRefusal();
    if (refusal) throw new Error(refusal);
    return this.#runProcess(command, options);
  }

  async #probe(): Promise<string | undefined> {
    if (!this.settings.shell)
      return "Commands are off. To allow them, set workspace: { shell: true } in the config.";
    if (!this.settings.sandbox) return undefined;
    if (process.platform !== "linux")
      return `Commands are refused, because the sandbox needs Linux. Run Tercet in a Linux virtual machine or container, such as one from Lima, OrbStack or Docker; or, ${NO_SANDBOX_ADVICE}.`;
    const root = await mkdtemp(join(tmpdir(), "tercet-probe-"));
    const problem = await this.#runProcess("true", { root, home: root, signal: new AbortController().signal })
      .then(({ ok, ending, output }) => (ok ? undefined : output.trim() || `bubblewrap ${ending}`))
      .catch((error: unknown) => `bubblewrap could not be started: ${messageOf(error)}`)
      .finally(() => rm(root, { recursive: true }));
    if (problem === undefined) return undefined;
    const advice = "Install bubblewrap on Linux, and allow user namespaces";
    return `Commands are refused, because no sandbox works here (${problem}). ${advice}; or, ${NO_SANDBOX_ADVICE}.`;
  }

  async #runProcess(command: string, options: CommandOptions): Promise<CommandResult> {
    const { settings } = this;
    const { root, home, origin, copy, shown, signal, loopback, input, onOutput } = options;
    const { network = "none", timeout = settings.timeout } = options;
    const folders = settings.sandbox ? { root, home, origin, copy, shown } : { root, home, origin, ...copy };
    const variables = { ...resolveVariables(settings, folders), ...settings.env };
    const registries =
      network === "registries" ? await prepareRegistryAccess(settings, variables) : undefined;
    signal.throwIfAborted();
    const limits = new LimitWatch({ ...settings, timeout }, copy ?? folders);
    const { child, listProcesses } = startProcess(command, settings, {
      folders,
      variables: { ...(registries?.variables ?? variables), TZ: "UTC" },
      sharesNetwork: network === "all",
      loopback,
      hasInput: input !== undefined,
      registries,
    });
    // A command may end before it has read its input.
    if (child.stdin) input?.pipe(child.stdin.on("error", () => undefined));
    const output = new OutputHeadAndTail();
    const addOutput = (chunk: Buffer) => {
      output.add(chunk);
      onOutput?.(chunk);
    };
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", addOutput);

    const kill = () => signalGroup(child, "SIGKILL");
    // Without a sandbox, a process that has left the group may hold the pipes open.
    const abandon = () => {
      kill();
      for (const stream of child.stdio) stream?.destroy();
    };
    limits.start(listProcesses, abandon);
    signal.addEventListener("abort", abandon);
    child.once("exit", kill);
    const [code, killedBy] = await once(child, "close").finally(() => {
      limits.stop();
      signal.removeEventListener("abort", abandon);
    });
    const overrun = await limits.finish(signal);
    signal.throwIfAborted();
    for (const note of registries?.listNotes() ?? []) addOutput(Buffer.from(`\n[${note}]\n`));
    const exitCode = overrun ? undefined : (code ?? undefined);
    return {
      ok: exitCode === 0,
      exitCode,
      stoppedAt: overrun?.limit,
      ending: overrun?.ending ?? `exited with ${code ?? killedBy}`,
      output: stripVTControlCharacters(output.text),
    };
  }
}
