import { EventEmitter, once } from "node:events";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { excerptOfEnds, messageOf, runWithTimeLimit, tryParseJson } from "@tercet/base";
import { locateShippedFile } from "@tercet/config";
import type { Loopback } from "../sandbox/loopback.ts";
import { nodeCommand } from "../sandbox/node-command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { withScratchFolders } from "../sandbox/scratch-folders.ts";
import { locateChromium } from "./chromium.ts";
import { BrowserReply, type BrowserRequest } from "./protocol.ts";

/** The driver has shorter limits of its own. This one is for a driver that has stopped answering. */
const REPLY_LIMIT_MS = 120_000;
const OUTPUT_EXCERPT_LENGTH = 2_000;

interface BrowserOptions {
  loopback: Loopback | undefined;
  /** Where the browser's own empty folders are made. */
  scratchFolder?: string;
}

interface Driver {
  requests: PassThrough;
  replies: EventEmitter;
  stopping: AbortController;
  /** Resolves to how it ended. */
  whenEnded: Promise<string>;
}

/**
 * Chromium, and the program that drives it, in a sandbox that has no workspace. A page is a model's code, so nothing that
 * talks to Chromium runs in the service. The first request starts the browser, and so does the one after it has ended.
 */
export class Browser {
  readonly #sandbox: Sandbox;
  readonly #options: BrowserOptions;
  #driver: Driver | undefined;

  constructor(sandbox: Sandbox, options: BrowserOptions) {
    this.#sandbox = sandbox;
    this.#options = options;
  }

  /** Takes one request at a time. */
  async send(request: BrowserRequest, signal: AbortSignal): Promise<BrowserReply> {
    this.#driver ??= this.#startDriver();
    const { requests, replies, whenEnded } = this.#driver;
    requests.write(`${JSON.stringify(request)}\n`);
    let answer: BrowserReply | string | undefined;
    try {
      answer = await runWithTimeLimit(REPLY_LIMIT_MS, signal, (limitSignal) =>
        Promise.race([
          once(replies, "reply", { signal: limitSignal }).then(([reply]): BrowserReply => reply),
          whenEnded,
        ]),
      );
    } finally {
      // A late reply would be taken for the answer to the next request.
      if (typeof answer !== "object") await this.close();
    }
    if (typeof answer === "object") return answer;
    const ending = answer === "cut_off" ? "stopped answering." : answer;
    return { ok: false, text: `The browser ${ending}\nIts pages, cookies and storage are gone.` };
  }

  async close(): Promise<void> {
    const driver = this.#driver;
    this.#driver = undefined;
    driver?.stopping.abort();
    await driver?.whenEnded;
  }

  #startDriver(): Driver {
    const chromium = locateChromium(this.#sandbox.settings);
    if ("problem" in chromium) throw new Error(chromium.problem);
    const driverFolder = realpathSync(locateShippedFile("dist/browser"));
    const [requests, output, replies] = [new PassThrough(), new PassThrough(), new EventEmitter()];
    const otherLines: string[] = [];
    createInterface({ input: output }).on("line", (line) => {
      const reply = BrowserReply.safeParse(tryParseJson(line));
      if (reply.success) replies.emit("reply", reply.data);
      else otherLines.push(line);
    });
    const stopping = new AbortController();
    const { loopback, scratchFolder } = this.#options;
    const whenEnded = withScratchFolders(
      (scratch) =>
        this.#sandbox.run(nodeCommand(join(driverFolder, "driver.mjs"), chromium.program), {
          ...scratch,
          shown: [driverFolder, ...chromium.folders],
          loopback,
          timeout: Infinity,
          input: requests,
          onOutput: (chunk) => output.write(chunk),
          signal: stopping.signal,
        }),
      scratchFolder,
    ).then(
      ({ ending }) => `${ending}.\n${excerptOfEnds(otherLines.join("\n"), OUTPUT_EXCERPT_LENGTH)}`.trim(),
      (error: unknown) => `failed: ${messageOf(error)}`,
    );
    return { requests, replies, stopping, whenEnded };
  }
}
