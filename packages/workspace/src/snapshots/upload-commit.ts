import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { SnapshotId } from "@tercet/contracts";
import { prepareNetworkVariables } from "@tercet/network";
import { Git } from "../git/git.ts";
import type { Repository } from "./repository.ts";
import { uploadFolder } from "./upload-folder.ts";

export interface UploadedCommit {
  snapshot: SnapshotId | undefined;
  commit: string;
}

/** Uploads the files of one commit of another repository, with the credentials that this user's git has. */
export async function uploadCommit(
  repository: Repository,
  { url, ref }: { url: string; ref: string },
  signal: AbortSignal,
): Promise<UploadedCommit> {
  // This folder is removed together with the repository's folder.
  const folder = await mkdtemp(join(repository.folder, "fetched-"));
  // These settings are passed in the environment, because a URL may contain a token and every user can read a
  // command line.
  const settings = { "remote.origin.url": url, "core.hooksPath": "/dev/null", "core.autocrlf": "false" };
  const git = new Git(folder, {
    ...withSettings(process.env, settings),
    GIT_DIR: ".git",
    GIT_WORK_TREE: ".",
    // Neither git nor ssh may wait at a prompt that nobody sees.
    GIT_TERMINAL_PROMPT: "0",
    SSH_ASKPASS_REQUIRE: "force",
    SSH_ASKPASS: "false",
  });
  await git.runForText(["init", "--quiet", "--template="], { signal });
  const online = git.with(await prepareNetworkFor(git));
  await online.runForText(["fetch", "--quiet", "--depth=1", "--no-tags", "--", "origin", ref], { signal });
  await online.runForText(["checkout", "--quiet", "--detach", "FETCH_HEAD"], { signal });
  const commit = await git.runForText(["rev-parse", "HEAD"], { signal });
  return { snapshot: await uploadFolder(repository, folder, { isTemporary: true }), commit };
}

/** The variable would outrank the authorities that the user has set in git's own config. */
async function prepareNetworkFor(git: Git): Promise<NodeJS.ProcessEnv> {
  const variables = prepareNetworkVariables(process.env);
  const configured = await git.runForText(["config", "--name-only", "--get-regexp", "^http\\..*sslcainfo$"], {
    allowedExitCodes: [1],
  });
  return configured ? { ...variables, GIT_SSL_CAINFO: process.env.GIT_SSL_CAINFO } : variables;
}

function withSettings(env: NodeJS.ProcessEnv, settings: Record<string, string>): NodeJS.ProcessEnv {
  const result = { ...env };
  for (const [key, value] of Object.entries(settings)) {
    const index = Number(result.GIT_CONFIG_COUNT ?? 0);
    result[`GIT_CONFIG_KEY_${index}`] = key;
    result[`GIT_CONFIG_VALUE_${index}`] = value;
    result.GIT_CONFIG_COUNT = String(index + 1);
  }
  return result;
}
