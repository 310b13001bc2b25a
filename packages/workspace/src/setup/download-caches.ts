import { execFile } from "node:child_process";
import { mkdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { removeFolder } from "../snapshots/remove-folder.ts";
import { copyPath } from "./copy.ts";

const MAVEN_REPOSITORY = ".m2/repository";

/** The folders of a home folder that hold only what a package manager has downloaded. */
const DOWNLOAD_CACHES = [
  ...[".npm/_cacache", ".local/share/pnpm/store", ".cache/yarn", ".yarn/berry/cache", ".cache/node/corepack"],
  ...[".bun/install/cache", ".cache/pip", ".cache/pypoetry/artifacts", ".cargo/registry", "go/pkg/mod"],
  ...[MAVEN_REPOSITORY, ".gradle/caches/modules-2", ".gradle/wrapper", ".cache/composer"],
  ...[".cargo/git/db", ".m2/wrapper"],
];

/**
 * Spares a new setup the downloads of an earlier one. The rest of the earlier home folder stays behind, because it may
 * hold a build of other files.
 */
export async function copyDownloadCaches(earlierHome: string, newHome: string): Promise<void> {
  const realHome = await realpath(earlierHome);
  for (const cache of DOWNLOAD_CACHES) {
    const [source, target] = [join(realHome, cache), join(newHome, cache)];
    // Setup may have left a link, which leads out of the sandbox when it is followed here.
    if ((await realpath(source).catch(() => undefined)) !== source) continue;
    await mkdir(dirname(target), { recursive: true });
    await copyPath(source, target);
    if (cache === MAVEN_REPOSITORY) await removeLocalMavenBuilds(target);
  }
}

/** `mvn install` puts a project's own builds among the downloads, and marks their folders with this file. */
async function removeLocalMavenBuilds(repository: string): Promise<void> {
  const { stdout } = await promisify(execFile)("find", [
    repository,
    "-name",
    "maven-metadata-local.xml",
    "-print0",
  ]);
  for (const marker of stdout.split("\0").filter(Boolean)) await removeFolder(dirname(marker));
}
