import { spawn } from "node:child_process";

/**
 * This function does nothing on a machine with no browser, so the caller should also print the address. Every
 * user of the machine can read a command line, so the address must contain no secret.
 */
export function openInBrowser(url: string): void {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
