import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { ToolServer } from "@tercet/config";
import { prepareNetworkVariables } from "@tercet/network";
import { signalGroup } from "@tercet/workspace";
import { withSourceKept } from "./exact-numbers.ts";

/**
 * A larger message ends the connection, so this limit is far above the size at which results are truncated.
 */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const EXIT_WAIT_MS = 500;

/**
 * MCP over a child process's standard streams. This replaces the SDK's `StdioClientTransport`, which has two
 * faults that none of its options avoids.
 *
 * It starts the server in Tercet's own process group. Ctrl-C in a terminal would then kill the server in the
 * middle of a write and leave the write in doubt, and a server that hangs could not be ended together with
 * the processes that it started. This transport gives the server its own process group.
 *
 * It also parses each line before the caller can see the text, which rounds long numbers such as a
 * twenty-digit id. This transport passes each line through `withSourceKept` first.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #config: Extract<ToolServer, { command: string }>;
  readonly #onStderr: (line: string) => void;
  #child: ChildProcessWithoutNullStreams | undefined;
  #unfinishedLine: { chunks: Buffer[]; bytes: number } = { chunks: [], bytes: 0 };

  constructor(config: Extract<ToolServer, { command: string }>, onStderr: (line: string) => void) {
    this.#config = config;
    this.#onStderr = onStderr;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#config;
    const inherited = { ...getDefaultEnvironment(), ...prepareNetworkVariables(process.env, env) };
    const child = spawn(command, args, { cwd, env: { ...inherited, ...env }, detached: true });
    child.stdin.on("error", (error) => this.onerror?.(error));
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    createInterface({ input: child.stderr }).on("line", this.#onStderr);
    await once(child, "spawn");

    this.#child = child;
    child.once("exit", () => signalGroup(child, "SIGKILL"));
    child.once("close", () => {
      this.#child = undefined;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new Error("The server is not running");
    this.#child.stdin.write(serializeMessage(message));
  }

  /** Closes the server's input. If the server does not exit, it is sent SIGTERM and then SIGKILL. */
  async close(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    child.stdin.end();
    const timers = [
      setTimeout(() => signalGroup(child, "SIGTERM"), EXIT_WAIT_MS),
      setTimeout(() => signalGroup(child, "SIGKILL"), 2 * EXIT_WAIT_MS),
      // A process that left the group may still hold the pipes open.
      setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 3 * EXIT_WAIT_MS),
    ];
    await once(child, "close");
    timers.forEach(clearTimeout);
  }

  /**
   * Splits the output into lines. The SDK's `ReadBuffer` gives only parsed messages, and `readline` also ends
   * a line at Unicode separators that a JSON string may contain.
   */
  #receive(chunk: Buffer): void {
    const line = this.#unfinishedLine;
    const end = chunk.lastIndexOf("\n") + 1;
    line.bytes += chunk.length;
    if (line.bytes > MAX_MESSAGE_BYTES) return void this.close();
    if (end === 0) return void line.chunks.push(chunk);
    this.#unfinishedLine = { chunks: [chunk.subarray(end)], bytes: chunk.length - end };
    const text = Buffer.concat([...line.chunks, chunk.subarray(0, end - 1)]).toString();
    for (const message of text.split("\n")) this.#deliver(message);
  }

  #deliver(line: string): void {
    try {
      this.onmessage?.(deserializeMessage(withSourceKept(line)));
    } catch (error) {
      this.onerror?.(new Error("The server wrote a line that is not MCP", { cause: error }));
    }
  }
}
