import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith, inRepository } from "../support/files.ts";

/** What the pages tell their reader to install, and where this checkout has it. */
const INSTALLED = {
  tercet: "",
  zod: "node_modules/zod",
  nats: "test/node_modules/nats",
  "@modelcontextprotocol/client": "test/node_modules/@modelcontextprotocol/client",
  "@modelcontextprotocol/server": "test/node_modules/@modelcontextprotocol/server",
  ".bin/tercet": "dist/tercet.js",
  ".bin/mcp-server-filesystem":
    "examples/runbook/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
};

function createProject() {
  const folder = folderWith();
  for (const [name, path] of Object.entries(INSTALLED)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(inRepository(path), link);
  }
  return folder;
}

function stopProcessGroup(pid) {
  try {
    process.kill(-pid, "SIGTERM");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** A reader's terminal in a new folder. Each block is a bash of its own, which hands its folder and variables on. */
export function openShell() {
  const project = createProject();
  const home = folderWith({
    ".npmrc": "offline=true\nupdate-notifier=false\n",
    ".gitconfig": "[user]\nname = Reader\nemail = reader@example.com\n",
    variables: "",
  });
  const path = [
    join(project, "node_modules/.bin"),
    dirname(process.env.TERCET_NATS_SERVER),
    process.env.PATH,
  ];
  const preamble = `source ~/variables; trap 'export -p >~/variables' EXIT; set -o allexport -o errexit -o pipefail`;
  const shell = { folder: project, env: { HOME: home, PATH: path.join(delimiter) }, start, run };
  const groups = [];

  onTestFinished(() => {
    for (const pid of groups) stopProcessGroup(pid);
  });

  /** Output goes to a file, because a pipe would stay open for as long as a job that the block left running. */
  function start(code) {
    const log = join(home, `block-${groups.length}.log`);
    const file = openSync(log, "a");
    const child = spawn("bash", ["-c", `${preamble}\n${code}`], {
      cwd: shell.folder,
      env: { ...process.env, ...shell.env },
      stdio: ["ignore", file, file],
      detached: true,
    });
    closeSync(file);
    groups.push(child.pid);
    return { child, output: () => readFileSync(log, "utf8") };
  }

  async function run(code) {
    const { child, output } = start(code);
    const [status] = await once(child, "exit");
    shell.folder = /^declare -x PWD="(.*)"$/m.exec(readFileSync(join(home, "variables"), "utf8"))[1];
    return { status, output: output() };
  }

  return shell;
}
