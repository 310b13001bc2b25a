import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment } from "@tercet/base";
import { dataDirOf, localStackSecretPaths } from "@tercet/config";
import type { Printer } from "../printer.ts";
import { ensureGatewayToken } from "./private-folder.ts";

/**
 * Prints how to reach the console of the gateway that runs with `env`. Returns an address that opens the
 * console and contains no secret, so the address may go on a browser's command line.
 */
export function printConsoleLink(url: string, env: Environment, printer: Printer): string {
  if (env.TERCET_TOKENS) {
    printer.printNotice(`The console is at ${url}`);
    return url;
  }
  const dataDir = dataDirOf(env);
  const { folder, gatewayToken } = localStackSecretPaths(dataDir);
  // The token is in the fragment, which a browser sends to no server and puts in no Referer header.
  const link = `${url}/#token=${ensureGatewayToken(dataDir)}`;
  const page = writeForwardingPage(join(folder, `console-${new URL(url).port || 80}.html`), link);
  // Output that does not go to a terminal may end up in a log, so the token is printed only on a terminal.
  printer.printNotice(
    `The console is at ${process.stderr.isTTY ? link : `${url} and this link signs in to it: ${page}`}`,
  );
  printer.printNotice(`The HTTP API's token is in ${gatewayToken}`);
  return page;
}

function writeForwardingPage(path: string, link: string): string {
  const html = `<!doctype html>
<title>Tercet</title>
<meta http-equiv="refresh" content="0; url=${link}">
<a href="${link}">Open the console</a>
`;
  writeFileSync(path, html, { mode: 0o600 });
  process.once("exit", () => rmSync(path, { force: true }));
  return pathToFileURL(path).href;
}
