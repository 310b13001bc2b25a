import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import type { BrowserRequest } from "../protocol.ts";
import { Session } from "./session.ts";

// This program runs inside the sandbox. It answers each line of its input with one line, and ends with its input.

// The sandbox's network has only a loopback. These rules hold the browser to loopback where the sandbox is off too.
const LOOPBACK_ONLY = [
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1",
];

const browser = await chromium
  .launch({ executablePath: process.argv[2], args: LOOPBACK_ONLY, timeout: 90_000 })
  .catch((error: unknown) => {
    console.log(String(error).replace(/^.*<launching>.*\n/gm, ""));
    process.exit(1);
  });
browser.on("disconnected", () => process.exit(1));

const session = new Session(browser);
for await (const line of createInterface({ input: process.stdin })) {
  const request: BrowserRequest = JSON.parse(line);
  console.log(JSON.stringify(await session.answer(request)));
}
await browser.close();
