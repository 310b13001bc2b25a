import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { sha256 } from "@tercet/base";
import {
  describeConnectionFailure,
  networkVariablesOf,
  proxiedFetch,
  writeCertificateBundle,
} from "@tercet/network";

/** A place from which nats-server can be downloaded without root, and without changing the system. */
export interface DownloadSource {
  name: string;
  /** Unpacks the program somewhere under the given empty folder, and returns the program's path. */
  fetch(folder: string): Promise<string>;
}

/** The first Debian suite with nats-server 2.15. Its package runs on Debian 12 too. */
const DEBIAN_SUITE = "forky";
const DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

interface Release {
  url: string;
  version: string;
  /**
   * The SHA-256 of each platform's archive. The checksums are kept in the source, because whoever can change
   * a download can also change the list of checksums beside it.
   */
  checksums: Record<string, string>;
}

const OFFICIAL_RELEASE: Release = {
  url: "https://github.com/nats-io/nats-server/releases/download",
  version: "2.15.1",
  checksums: {
    "darwin-amd64": "3cba5976a4fbd022669d3401cab4147faeb2b4c079712c882edb9ae4e52feb06",
    "darwin-arm64": "ed0fe39222ec2e317c4d0e1a9cdc16c63ec523d94f9355d24a902a4db2655ffd",
    "linux-amd64": "bf5edc7b1ce98e885c368cb43a886eb148dc5d0551d99f3cf6141fb5e1954c70",
    "linux-arm64": "e2fbab4cad7d3c76e3052eb959570393c9d73ba756b70bf8e9eea61e9ae6d49c",
  },
};

const TIMEOUT_MS = 180_000;

const runProgram = (cwd: string, program: string, args: string[], env = process.env) =>
  promisify(execFile)(program, args, { cwd, env, timeout: TIMEOUT_MS });

/**
 * Downloads from the Debian mirror that the machine already uses. apt checks the package against Debian's
 * signature.
 */
export const debianSource: DownloadSource = {
  name: `Debian's package in ${DEBIAN_SUITE}`,
  async fetch(folder) {
    const mirror = existsSync(DEBIAN_KEYRING) ? await readDebianMirror(folder) : undefined;
    if (!mirror) throw new Error("this machine uses no Debian mirror");
    const env = { ...process.env, ...networkVariablesOf(process.env) };
    const config = [
      "--config-file",
      await writePrivateAptConfig(folder, mirror),
      ...(await readTrustOptions(folder, env)),
    ];
    await runProgram(folder, "apt-get", [...config, "update", "--error-on=any"], env);
    await runProgram(folder, "apt-get", [...config, "download", "nats-server"], env);
    const [deb = ""] = (await readdir(folder)).filter((name) => name.endsWith(".deb"));
    await runProgram(folder, "dpkg", ["--extract", deb, "."]);
    return join(folder, "usr/sbin/nats-server");
  },
};

async function readDebianMirror(folder: string): Promise<string | undefined> {
  const listing = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main"];
  const { stdout } = await runProgram(folder, "apt-get", listing);
  // Debian's cloud images name their mirrors in a file, debian.list.
  return stdout.split("\n").find((uri) => /\/debian(\.list)?\/$/.test(uri));
}

/** apt reads no variable for certificate authorities. Those that its own config names are left in force. */
async function readTrustOptions(folder: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const bundle = writeCertificateBundle(env);
  if (!bundle) return [];
  const { stdout } = await runProgram(folder, "apt-config", ["dump", "Acquire::https"]);
  return /::CAInfo /i.test(stdout) ? [] : ["--option", `Acquire::https::CAInfo=${bundle}`];
}

/** Gives apt a source list and state of its own, so that the system's apt never learns of the newer suite. */
async function writePrivateAptConfig(folder: string, mirror: string): Promise<string> {
  for (const name of ["lists/partial", "cache", "empty"])
    await mkdir(join(folder, name), { recursive: true });
  await writeFile(
    join(folder, "sources.list"),
    `deb [signed-by=${DEBIAN_KEYRING}] ${mirror} ${DEBIAN_SUITE} main\n`,
  );
  const settings = [
    `Dir::Etc::SourceList "${join(folder, "sources.list")}";`,
    `Dir::Etc::SourceParts "${join(folder, "empty")}";`,
    `Dir::State::Lists "${join(folder, "lists")}";`,
    `Dir::Cache "${join(folder, "cache")}";`,
    // With the system's status and preferences, apt would choose an old nats-server that is installed or
    // pinned.
    'Dir::State::Status "/dev/null";',
    'Dir::Etc::Preferences "/dev/null";',
    `Dir::Etc::PreferencesParts "${join(folder, "empty")}";`,
    "#clear APT::Default-Release;",
    // These hooks write to the system's own folders.
    ...["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"].map((hook) => `#clear APT::Update::${hook};`),
  ];
  const path = join(folder, "apt.conf");
  await writeFile(path, `${settings.join("\n")}\n`);
  return path;
}

export function releaseSource({ url, version, checksums }: Release = OFFICIAL_RELEASE): DownloadSource {
  return {
    name: `the official release ${version}`,
    async fetch(folder) {
      const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
      const expectedChecksum = checksums[platform];
      if (!expectedChecksum) throw new Error(`Tercet has no checksum for ${platform}`);

      const build = `nats-server-v${version}-${platform}`;
      const file = `${build}.tar.gz`;
      const archive = await download(`${url}/v${version}/${file}`);
      if (sha256(archive) !== expectedChecksum) throw new Error(`${file} does not match its checksum`);
      await writeFile(join(folder, file), archive);
      await runProgram(folder, "tar", ["-xzf", file, `${build}/nats-server`]);
      return join(folder, build, "nats-server");
    },
  };
}

async function download(url: string): Promise<Buffer> {
  const explain = (error: unknown) => Promise.reject(new Error(describeConnectionFailure(error, url)));
  const response = await proxiedFetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(explain);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer().catch(explain));
}
