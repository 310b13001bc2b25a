import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { check, valueOrThrow, whenAborted } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { Milliseconds } from "@tercet/contracts";
import { PipelineTools } from "../../mcp/pipeline.ts";
import { createMcpServer } from "../../mcp/server.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { Session } from "../../session/session.ts";
import { printWarning } from "../../terminal/output.ts";

export function main({ wait }: { wait: string }): Promise<number> {
  const waitMs = valueOrThrow(check(Milliseconds, wait, ["--wait"]), "The command");
  return Session.use(async (session) => {
    const pipeline = new PipelineTools(session, waitMs);
    const server = serveStdio(() => createMcpServer(pipeline), {
      onerror: ({ message }) => printWarning(message),
    });
    const endOfInput = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
    await Promise.race([endOfInput, whenAborted(session.signal)]);
    await server.close();
    await pipeline.close();
    if (session.signal.reason instanceof BusError) throw session.signal.reason;
    return EXIT.ok;
  });
}
