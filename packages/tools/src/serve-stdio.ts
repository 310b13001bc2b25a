import { Writable } from "node:stream";
import { StdioServerTransport, serveStdio as serveMcp } from "@modelcontextprotocol/server/stdio";
import { createServerFactory } from "./mcp-server.ts";
import type { ServerOptions, Tools } from "./tool.ts";

/**
 * Serves the tools on standard input and output, until the input closes. From then on, whatever else the program
 * prints goes to standard error.
 */
export function serveStdio(tools: Tools, options: ServerOptions = {}): void {
  const factory = createServerFactory(tools, options);
  serveMcp(factory, { transport: new StdioServerTransport(process.stdin, reserveStandardOutput()) });
}

/** Returns the only stream that still reaches standard output. */
function reserveStandardOutput(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  // Clients skip a line that is no message, but a line that was left unfinished would swallow the first message.
  if (stdout.bytesWritten > 0) write("\n");
  stdout.write = stderr.write.bind(stderr);
  // A stream that is piped to standard output now waits for standard error to drain.
  stderr.on("drain", () => stdout.emit("drain"));
  const reserved = new Writable({ write: (chunk, _encoding, done) => void write(chunk, done) });
  stdout.on("error", (error) => reserved.destroy(error));
  return reserved;
}
