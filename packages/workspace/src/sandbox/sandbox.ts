import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { LONGEST_TIMER_MS, messageOf } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import type { CommandFolders } from "./command-folders.ts";
import { resolveMounts } from "./mounts.ts";
import { signalGroup } from "./process-group.ts";
import { withoutFirstWord, withoutLastWord } from "./truncate-output.ts";
import { resolveVariables } from "./variables.ts";

/** This many bytes are kept from each end of a command's output. */
const KEPT_BYTES = 512 * 1024;

/** Matches the environment variables that say how this machine reaches a package registry. */
const NETWORK_SETTING =
  /^((https?|no)_proxy|npm_config_registry|pip_(index_url|cert)|node_extra_ca_certs|ssl_cert_(file|dir))$/i;

interface CommandOptions extends CommandFolders {
  signal: AbortSignal;
  network?: "none" | "registries" | "all";
  /** Is given all of the output as it comes, byte for byte. */
  onOutput?(chunk: Buffer): void;
}

interface CommandResult {
  ok: boolean;
  /** This is absent if the command was stopped, or killed by a signal. */
  exitCode: number | undefined;
  /** How the command ended, such as "exited with 1". */
  ending: string;
  /** Standard output and error together, in order. */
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
    const root = await mkdtemp(join(tmpdir(), "tercet-probe-"));
    const problem = await this.#runProcess("true", { root, home: root, signal: new AbortController().signal })
      .then(({ ok, output }) => (ok ? undefined : output.trim()))
      .catch((error: unknown) => `bubblewrap could not be started: ${messageOf(error)}`)
      .finally(() => rm(root, { recursive: true }));
    if (problem === undefined) return undefined;
    const advice = "Install bubblewrap on Linux, and allow user namespaces";
    return `Commands are refused, because no sandbox works here (${problem}). ${advice}; or, to run them with all of this service's rights, set workspace: { sandbox: false }.`;
  }

  async #runProcess(
    command: string,
    { root, home, origin, signal, network = "none", onOutput }: CommandOptions,
  ): Promise<CommandResult> {
    signal.throwIfAborted();
    const { sandbox, timeout, ...settings } = this.settings;
    const shell = ["/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', command];
    const [program = "", ...args] = sandbox
      ? [
          ...["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
          ...(network === "none" ? [] : ["--share-net"]),
          ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
          ...resolveMounts(this.settings, { root, home, origin }),
          ...["--remount-ro", "/", "--", ...shell],
        ]
      : shell;
    // An address with an @ may contain a password, so it is not passed on.
    const networkVariables = Object.entries(process.env).filter(
      ([name, value = "@"]) => network === "registries" && NETWORK_SETTING.test(name) && !value.includes("@"),
    );
    const child = spawn(program, args, {
      cwd: root,
      env: {
        ...resolveVariables(this.settings, { root, home, origin }),
        ...Object.fromEntries(networkVariables),
        ...settings.env,
        TZ: "UTC",
      },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const output = new OutputHeadAndTail();
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => {
        output.add(chunk);
        onOutput?.(chunk);
      });

    let isOutOfTime = false;
    const kill = () => signalGroup(child, "SIGKILL");
    // Without a sandbox, a process that has left the group may hold the pipes open.
    const abandon = () => {
      kill();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    };
    const timer = setTimeout(
      () => {
        isOutOfTime = true;
        abandon();
      },
      Math.min(timeout, LONGEST_TIMER_MS),
    );
    signal.addEventListener("abort", abandon);
    child.once("exit", kill);
    const [code, killedBy] = await once(child, "close").finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abandon);
    });
    signal.throwIfAborted();
    const ending = isOutOfTime
      ? `was stopped at its time limit of ${timeout / 1000} s`
      : `exited with ${code ?? killedBy}`;
    return {
      ok: code === 0 && !isOutOfTime,
      exitCode: isOutOfTime ? undefined : (code ?? undefined),
      ending,
      output: stripVTControlCharacters(output.text),
    };
  }
}

/** Keeps the beginning and the end of output that may be endless. */
class OutputHeadAndTail {
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #bytes = 0;

  add(chunk: Buffer): void {
    const headBytesLeft = KEPT_BYTES - this.#head.length;
    if (headBytesLeft > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, headBytesLeft)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(headBytesLeft)]).subarray(-KEPT_BYTES);
    this.#bytes += chunk.length;
  }

  get text(): string {
    if (this.#bytes === this.#head.length + this.#tail.length)
      return Buffer.concat([this.#head, this.#tail]).toString();
    const [head, tail] = [withoutLastWord(this.#head.toString()), withoutFirstWord(this.#tail.toString())];
    const dropped = this.#bytes - Buffer.byteLength(head) - Buffer.byteLength(tail);
    return `${head}\n[${dropped} bytes of output were dropped here]\n${tail}`;
  }
}
