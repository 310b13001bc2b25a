import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment } from "@tercet/bus";
import { dataDirOf, secretsIn } from "@tercet/bus/server";
import type { Printer } from "../printer.ts";
import { ensureGatewayToken } from "./private-folder.ts";

/**
 * Says how to reach the gateway that has this environment. Gives an address that opens its console and holds no
 * secret, so it may go on a browser's command line.
 */
export function printConsoleLink(url: string, env: Environment, printer: Printer): string {
  if (env.TERCET_TOKENS) {
    printer.printNotice(`The console is at ${url}`);
    return url;
  }
  const dataDir = dataDirOf(env);
  const { folder, gatewayToken } = secretsIn(dataDir);
  // A browser sends a fragment to no server, and puts it in no Referer.
  const link = `${url}/#token=${ensureGatewayToken(dataDir)}`;
  const page = writeForwardingPage(join(folder, `console-${new URL(url).port || 80}.html`), link);
  // Anything but a terminal may be a log.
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
