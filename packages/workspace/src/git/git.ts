import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "@tercet/base";

export class GitError extends Error {
  override name = "GitError";
}

interface GitOptions {
  input?: Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
  /** Exit codes other than 0 that are an answer and not a failure. */
  allowedExitCodes?: number[];
  /** Treats any output on stderr as a failure. Git skips a folder that it cannot read, and only warns. */
  failOnWarning?: boolean;
}

/** Runs git in one folder and with one environment. */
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
    { input, signal, allowedExitCodes = [], failOnWarning }: GitOptions = {},
  ): AsyncIterable<Buffer> {
    const child = spawn("git", args, { cwd: this.#cwd, env: this.#env, signal });
    const closed = once(child, "close").then(([code]) => Number(code ?? -1), asError);
    const source = input instanceof Uint8Array ? [input] : (input ?? []);
    const inputSent = pipeline(Readable.from(source), child.stdin).catch(asError);
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      stderr = `${stderr}${text}`.slice(-2_000);
    });
    try {
      yield* child.stdout;
      const [code, inputError] = await Promise.all([closed, inputSent]);
      if (code instanceof Error) throw code.code === "ENOENT" ? new InputError(NO_GIT) : code;
      // A stream error, which has a code, only says that git exited early. An error with no code came from
      // the input, and is the reason why git exited.
      if (inputError && !inputError.code) throw inputError;
      if ((code !== 0 && !allowedExitCodes.includes(code)) || (failOnWarning && stderr))
        throw new GitError(`git ${args[0]} failed: ${stderr.trim()}`);
    } finally {
      child.kill();
    }
  }

  /** Runs git and returns its output. Reading stops once the output is over `maxBytes`. */
  async run(args: string[], options: GitOptions & { maxBytes?: number } = {}): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let bytesLeft = options.maxBytes ?? Infinity;
    for await (const chunk of this.stream(args, options)) {
      chunks.push(chunk);
      bytesLeft -= chunk.length;
      if (bytesLeft < 0) break;
    }
    return Buffer.concat(chunks);
  }

  async runForText(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).toString().replace(/\n$/, "");
  }

  /**
   * Runs a command that has `-z`, and returns the fields of its output. Each byte becomes one character,
   * because a path need not be UTF-8.
   */
  async runForFields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).toString("latin1").split("\0").slice(0, -1);
  }
}

const NO_GIT = "Workspaces need git, which is not on the PATH. Install it.";

const asError = (error: NodeJS.ErrnoException) => error;

/** Builds the input for a command that has `-z`. */
export const joinFields = (fields: string[]) =>
  Buffer.from(fields.map((field) => `${field}\0`).join(""), "latin1");

export const decodePath = (field: string) => Buffer.from(field, "latin1").toString();

/** Builds a path for the file system from a folder and a name as `runForFields` returns it. */
export const pathInside = (folder: string, field: string) =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(field, "latin1")]);

/** Runs a command whose failure is an answer, such as "there is no such ref". */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git.runForText(args).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    return undefined;
  });
}
