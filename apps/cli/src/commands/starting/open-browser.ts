import { spawn } from "node:child_process";

/**
 * Does nothing on a machine with no browser, so say the address as well. Every user of the machine can read a
 * command line, so the address must hold no secret.
 */
export function openInBrowser(url: string): void {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
