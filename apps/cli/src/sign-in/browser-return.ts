import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { InputError, messageOf, whenAborted } from "@tercet/base";
import { printWarning } from "../terminal/output.ts";

const PATH = "/callback";

export interface BrowserReturn {
  url: string;
  /** Resolves to the query of the first address that has this `state`. Any other address is turned away. */
  waitFor(state: string, signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

/**
 * Listens for the address that a browser is sent to after a sign-in. A browser on another machine cannot reach this
 * one's loopback, so the person may also paste that address.
 */
export async function listenForBrowser(fixedPort: number | undefined): Promise<BrowserReturn> {
  let accept = (_address: string) => false;
  const server = createServer((request, response) => {
    const isAccepted = accept(`http://localhost${request.url}`);
    response
      .writeHead(isAccepted ? 200 : 400, { "content-type": "text/plain", "cache-control": "no-store" })
      .end(
        isAccepted
          ? "You can close this page, and go back to the terminal."
          : "This is not the sign-in that Tercet is waiting for.",
      );
  });
  await once(server.listen(fixedPort ?? 0, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new InputError(
      `Cannot listen for the browser (${messageOf(error)}). Free that port, or change oauth.callback_port.`,
    );
  });
  const address = server.address();
  // A client with a fixed port was usually registered for another MCP client, and those use the name. Authorization
  // servers must allow any port only for the number.
  const host = fixedPort
    ? `localhost:${fixedPort}`
    : `127.0.0.1:${typeof address === "object" && address?.port}`;

  return {
    url: `http://${host}${PATH}`,
    async waitFor(state, signal) {
      const pasted = createInterface({ input: process.stdin }).on("line", (line) => {
        if (line.trim() && !accept(line.trim()))
          printWarning(
            `That is not the address of this sign-in. Paste all of it, from http://${host}${PATH} on.`,
          );
      });
      const returned = new Promise<URLSearchParams>((resolve) => {
        accept = (text) => {
          const query = URL.canParse(text) ? new URL(text).searchParams : undefined;
          if (query?.get("state") !== state) return false;
          resolve(query);
          return true;
        };
      });
      await Promise.race([returned, whenAborted(signal)]);
      pasted.close();
      signal.throwIfAborted();
      return returned;
    },
    close: () => server.close().closeAllConnections(),
  };
}
