import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith } from "./files.ts";
import { TERCET } from "./processes.ts";
import { need } from "./programs.ts";

/** A real terminal, in a tmux of the test's own. */
export function terminalFor(context, env) {
  const program = need("tmux", context);
  const socket = join(folderWith(), "s");
  const tmux = (...args) =>
    execFileSync(program, ["-u", "-S", socket, ...args], {
      encoding: "utf8",
      env: { ...process.env, ...env },
    });
  return {
    screen: () => tmux("capture-pane", "-p", "-J"),
    type: (...keys) => tmux("send-keys", "--", ...keys),
    start(...args) {
      const keepingTheScreen = ["sh", "-c", 'trap : INT; "$@"; echo "exit $?"; read _', "sh"];
      tmux(
        "new-session",
        "-d",
        "-x",
        "120",
        "-y",
        "60",
        ...keepingTheScreen,
        process.execPath,
        TERCET,
        ...args,
      );
      onTestFinished(() => void tmux("kill-server"));
    },
  };
}
