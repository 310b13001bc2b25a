import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { sha256 } from "@tercet/contracts";

/** A place to get nats-server from, with no root and no change to the system. */
export interface Source {
  name: string;
  /** Unpacks the program somewhere under an empty folder, and gives its path. */
  fetch(folder: string): Promise<string>;
}

const RELEASE = "v2.10.27";
const RELEASES_URL = "https://github.com/nats-io/nats-server/releases/download";
const TIMEOUT_MS = 180_000;

const run = (cwd: string, program: string, args: string[]) =>
  promisify(execFile)(program, args, { cwd, timeout: TIMEOUT_MS });

export const fromDistribution: Source = {
  name: "the Debian or Ubuntu package",
  async fetch(folder) {
    await run(folder, "apt-get", ["download", "nats-server"]).catch(async () => {
      // The system's package lists are missing or stale, and only root may refresh them.
      const config = ["--config-file", await privateAptConfig(folder)];
      // One unreachable repository fails the update, though the package may be in another.
      await run(folder, "apt-get", [...config, "update"]).catch(() => undefined);
      await run(folder, "apt-get", [...config, "download", "nats-server"]);
    });
    const [deb = ""] = (await readdir(folder)).filter((name) => name.endsWith(".deb"));
    await run(folder, "dpkg", ["--extract", deb, "."]);
    const inSbin = join(folder, "usr/sbin/nats-server");
    return existsSync(inSbin) ? inSbin : join(folder, "usr/bin/nats-server");
  },
};

async function privateAptConfig(folder: string): Promise<string> {
  await mkdir(join(folder, "lists/partial"), { recursive: true });
  await mkdir(join(folder, "cache"));
  const settings = [
    `Dir::State::Lists "${join(folder, "lists")}";`,
    `Dir::Cache "${join(folder, "cache")}";`,
    // These hooks write to the system's own folders.
    ...["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"].map((hook) => `#clear APT::Update::${hook};`),
  ];
  const path = join(folder, "apt.conf");
  await writeFile(path, `${settings.join("\n")}\n`);
  return path;
}

export function fromRelease(releasesUrl = RELEASES_URL): Source {
  return {
    name: `the official release ${RELEASE}`,
    async fetch(folder) {
      const build = `nats-server-${RELEASE}-${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
      const file = `${build}.tar.gz`;
      const sums = (await download(`${releasesUrl}/${RELEASE}/SHA256SUMS`)).toString();
      const expected = sums
        .split("\n")
        .map((line) => line.trim().split(/\s+\*?/))
        .find(([, name]) => name === file)?.[0];
      if (!expected) throw new Error(`SHA256SUMS lists no ${file}`);

      const archive = await download(`${releasesUrl}/${RELEASE}/${file}`);
      if (sha256(archive) !== expected) throw new Error(`${file} does not match SHA256SUMS`);
      await writeFile(join(folder, file), archive);
      await run(folder, "tar", ["-xzf", file, `${build}/nats-server`]);
      return join(folder, build, "nats-server");
    },
  };
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
