import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { text } from "node:stream/consumers";
import { listProgramsOnPath, requireProgramOnPath } from "../toolchains/host-files.ts";

interface Invocation {
  program: string;
  args: string[];
}

/**
 * A network with only a loopback, which several sandboxes can share. Each of them keeps its own processes, /tmp and
 * limits. No process holds the network: it lasts while the service has its namespaces open, or a command is in it.
 */
export class Loopback {
  readonly #nsenter: string;
  #descriptors: { user: number; net: number } | undefined;

  private constructor(nsenter: string, pid: string) {
    this.#nsenter = nsenter;
    this.#descriptors = {
      user: openSync(`/proc/${pid}/ns/user`, "r"),
      net: openSync(`/proc/${pid}/ns/net`, "r"),
    };
  }

  /** With no sandbox there is none, and commands have the machine's own. */
  static async createFor({ sandbox }: { sandbox: boolean }): Promise<Loopback | undefined> {
    if (!sandbox) return undefined;
    const [nsenter] = listProgramsOnPath("nsenter");
    if (!nsenter) throw new Error("Background commands and the browser need nsenter. Install util-linux.");
    // Bubblewrap brings the loopback up before it starts the shell, which then waits until its input is closed.
    const maker = spawn(
      requireProgramOnPath("bwrap"),
      [
        ...["--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"],
        ...["--", "/bin/sh", "-c", "echo $$; read -r _"],
      ],
      { cwd: "/", env: {} },
    );
    try {
      const failure = Promise.all([text(maker.stderr), once(maker, "close")]).then(([said]) => {
        throw new Error(`No loopback could be made for background commands: ${said.trim()}`);
      });
      const [pid] = await Promise.race([once(maker.stdout, "data"), failure]);
      return new Loopback(nsenter, String(pid).trim());
    } finally {
      maker.stdin.destroy();
    }
  }

  /** The same program, started inside this network. Bubblewrap cannot join a network by itself. */
  entering({ program, args }: Invocation): Invocation {
    if (!this.#descriptors) throw new Error("The loopback has been closed.");
    const namespaces = Object.entries(this.#descriptors).map(
      ([kind, descriptor]) => `--${kind}=/proc/${process.pid}/fd/${descriptor}`,
    );
    return {
      program: this.#nsenter,
      args: [...namespaces, "--preserve-credentials", "--", program, ...args],
    };
  }

  close(): void {
    for (const descriptor of Object.values(this.#descriptors ?? {})) closeSync(descriptor);
    this.#descriptors = undefined;
  }
}
