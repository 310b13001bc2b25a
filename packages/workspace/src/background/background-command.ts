import { PassThrough } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "@tercet/base";
import { OutputHeadAndTail } from "../sandbox/output-head-and-tail.ts";
import type { CommandOptions, Sandbox } from "../sandbox/sandbox.ts";
import { quoteForShell } from "../sandbox/shell-quoting.ts";
import { withoutLastWord } from "../sandbox/truncate-output.ts";

/** A program does not pause this long in the middle of a word. */
const WORD_PAUSE_MS = 500;

/** A command that runs until it ends by itself, passes a limit of memory or disk, or is stopped. */
export class BackgroundCommand {
  /** Resolves, and never rejects, once all of its processes have gone. */
  readonly whenEnded: Promise<void>;
  /** How it ended, such as "exited with 1". It is absent while the command runs. */
  ending: string | undefined;
  hasFailed = false;
  readonly #stopping = new AbortController();
  #unread = new OutputHeadAndTail();
  #lastOutputAt = 0;

  constructor(sandbox: Sandbox, command: string, options: Omit<CommandOptions, "signal">) {
    const decoder = new StringDecoder();
    const { signal } = this.#stopping;
    // Out of habit, a server is often started with `&`, and would end at once with its shell.
    const script = `eval ${quoteForShell(command)}; status=$?; wait; exit $status`;
    const onOutput = (chunk: Buffer) => {
      this.#unread.add(Buffer.from(decoder.write(chunk)));
      this.#lastOutputAt = performance.now();
    };
    // Some servers and watchers end when their input does.
    const input = new PassThrough();
    this.whenEnded = sandbox.run(script, { ...options, timeout: Infinity, signal, input, onOutput }).then(
      ({ ok, ending }) => this.#noteEnding(ending, !ok),
      (error: unknown) =>
        this.#noteEnding(signal.aborted ? "was stopped" : `failed: ${messageOf(error)}`, !signal.aborted),
    );
  }

  /** What it has printed since this was last asked. A word that may be unfinished is kept for the next time. */
  takeOutput(): string {
    const { text } = this.#unread;
    const taken =
      this.ending || performance.now() - this.#lastOutputAt > WORD_PAUSE_MS ? text : withoutLastWord(text);
    this.#unread = new OutputHeadAndTail();
    this.#unread.add(Buffer.from(text.slice(taken.length)));
    return stripVTControlCharacters(taken);
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.whenEnded;
  }

  #noteEnding(ending: string, hasFailed: boolean): void {
    this.ending = ending;
    this.hasFailed = hasFailed;
  }
}
