import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "@tercet/contracts";

export class GitError extends Error {
  override name = "GitError";
}

export interface GitOptions {
  input?: Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
  /** Exit codes other than 0 that are an answer. */
  allow?: number[];
  /** Git steps over a folder that it cannot read, and only warns. */
  strict?: boolean;
}

/** Git, in one folder and with one environment. */
export class Git {
  readonly #cwd: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(cwd: string, env: NodeJS.ProcessEnv) {
    this.#cwd = cwd;
    this.#env = env;
  }

  with(env: NodeJS.ProcessEnv, cwd = this.#cwd): Git {
    return new Git(cwd, { ...this.#env, ...env });
  }

  async *stream(
    args: string[],
    { input, signal, allow = [], strict }: GitOptions = {},
  ): AsyncIterable<Buffer> {
    const child = spawn("git", args, { cwd: this.#cwd, env: this.#env, signal });
    const closed = once(child, "close").then(([code]) => Number(code ?? -1), asError);
    const source = input instanceof Uint8Array ? [input] : (input ?? []);
    const fed = pipeline(Readable.from(source), child.stdin).catch(asError);
    let said = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      said = `${said}${text}`.slice(-2_000);
    });
    try {
      yield* child.stdout;
      const [code, feeding] = await Promise.all([closed, fed]);
      if (code instanceof Error) throw code.code === "ENOENT" ? new InputError(NO_GIT) : code;
      // A stream's own error says only that git left early. Any other is why it did.
      if (feeding && !feeding.code) throw feeding;
      if ((code !== 0 && !allow.includes(code)) || (strict && said))
        throw new GitError(`git ${args[0]} failed: ${said.trim()}`);
    } finally {
      child.kill();
    }
  }

  /** Stops reading once it has more than `maxBytes`. */
  async bytes(args: string[], options: GitOptions & { maxBytes?: number } = {}): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let room = options.maxBytes ?? Infinity;
    for await (const chunk of this.stream(args, options)) {
      chunks.push(chunk);
      room -= chunk.length;
      if (room < 0) break;
    }
    return Buffer.concat(chunks);
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** The output of a command that has `-z`, with one character for each byte, since a name need not be UTF-8. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString("latin1").split("\0").slice(0, -1);
  }
}

const NO_GIT = "Workspaces need git, which is not on the PATH. Install it.";

const asError = (error: NodeJS.ErrnoException) => error;

/** The input of a command that has `-z`. */
export const joined = (fields: string[]) =>
  Buffer.from(fields.map((field) => `${field}\0`).join(""), "latin1");

export const readable = (field: string) => Buffer.from(field, "latin1").toString();

/** A path for the file system, from a folder and a name as `fields` gives it. */
export const inside = (folder: string, field: string) =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(field, "latin1")]);
