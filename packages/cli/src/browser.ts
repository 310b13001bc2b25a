import { spawn } from "node:child_process";

/** Does nothing on a machine with no browser, so say the address as well. */
export function openInBrowser(url: string): void {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(program, [url], { detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
