import { sleep } from "@tercet/base";
import { BackgroundCommand } from "../background/background-command.ts";
import { Loopback } from "../sandbox/loopback.ts";
import { nodeProgramCommand } from "../sandbox/node-command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { withScratchFolders } from "../sandbox/scratch-folders.ts";
import { Browser } from "./browser.ts";

const SERVER_PROGRAM = `
const server = require("node:http").createServer((_, response) => response.end("Hello"));
server.listen(0, "127.0.0.1", () => console.log("port", server.address().port));
`;

/** Opens a page of a background server, as a step would. Resolves to the problem, if there is one. */
export function tryBrowser(sandbox: Sandbox): Promise<string | undefined> {
  return withScratchFolders(async (folders) => {
    const loopback = await Loopback.createFor(sandbox.settings);
    const browser = new Browser(sandbox, { loopback });
    const server = new BackgroundCommand(sandbox, nodeProgramCommand(SERVER_PROGRAM), {
      ...folders,
      loopback,
    });
    try {
      let [output, port] = ["", ""];
      for (; !port; await sleep(20)) {
        output += server.takeOutput();
        if (server.ending) return `A background server ${server.ending}: ${output.trim()}`;
        port = /^port (\d+)\n/m.exec(output)?.[1] ?? "";
      }
      const request = { action: "open", arguments: { url: `http://127.0.0.1:${port}/` } } as const;
      const { ok, text } = await browser.send(request, new AbortController().signal);
      return ok ? undefined : text;
    } finally {
      await Promise.all([browser.close(), server.stop()]);
      loopback?.close();
    }
  });
}
