import { constants, cp, lstat, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { whenAborted } from "@tercet/base";
import type { WorkspaceSetup } from "@tercet/contracts";
import { decodePath } from "../git/git.ts";
import { resolveInsideWorkspace } from "../paths/confinement.ts";
import { Checkout, removeFolder } from "../snapshots/checkout.ts";
import type { Repository } from "../snapshots/repository.ts";
import type { Sandbox } from "./sandbox.ts";
import { withoutFirstWord } from "./truncate-output.ts";

const MAX_OUTPUT_LENGTH = 2_000;
/**
 * Git tries every ignore pattern on every file, so with more files than this, git is given their folders
 * instead.
 */
const MAX_IGNORE_PATTERNS = 1_000;

/** Matches the environment variables that say how this machine reaches a package registry. */
const NETWORK_SETTING =
  /^((https?|no)_proxy|npm_config_registry|pip_(index_url|cert)|node_extra_ca_certs|ssl_cert_(file|dir))$/i;

/** The setup command ran and failed, which may be the fault of the workspace's files. */
export class SetupError extends Error {
  override name = "SetupError";
}

/** The files that a setup command added to the checkout that it ran on. */
interface SetupOutput {
  root: string;
  names: string[];
  /** Folders that are created in the checkout, and that a step may add its own files to. */
  folders: string[];
  /** Paths that must stay out of snapshots, although .gitignore does not name them. */
  hidden: string[];
}

const setupOutputCaches = new WeakMap<Repository, Map<string, Promise<SetupOutput | undefined>>>();

/** A checkout can outlive its installer, when its attempt is parked and resumed. */
const installsByCheckout = new WeakMap<Checkout, { setupOutput: SetupOutput; copied: string[] }>();

/**
 * Copies what the setup command installs, such as node_modules, into checkouts, because snapshots do not
 * include those files. The command runs on a checkout of its own, once for each version of the files in
 * `depends_on`.
 */
export class SetupInstaller {
  readonly #repository: Repository;
  readonly #sandbox: Sandbox;
  readonly #setup: WorkspaceSetup;

  constructor(repository: Repository, sandbox: Sandbox, setup: WorkspaceSetup) {
    this.#repository = repository;
    this.#sandbox = sandbox;
    this.#setup = setup;
  }

  /**
   * The command has network access, so it runs on the accepted files unless the attempt has changed a file in
   * `depends_on`.
   */
  async install(checkout: Checkout, trees: { accepted: string; current: string }, signal: AbortSignal) {
    const readCacheKey = (tree: string) => this.#repository.listEntries(tree, this.#setup.depends_on);
    const [acceptedKey, key] = await Promise.all([readCacheKey(trees.accepted), readCacheKey(trees.current)]);
    const setupOutput = await this.#runOnceForKey(
      key,
      key === acceptedKey ? trees.accepted : trees.current,
      signal,
    );
    const earlierInstall = installsByCheckout.get(checkout);
    if (earlierInstall?.setupOutput === setupOutput) return;

    // The checkout may have a link where the setup command had a folder, and nothing is copied through a
    // link.
    const resolveTarget = async (name: string) => {
      const target = join(checkout.root, name);
      return (await resolveInsideWorkspace(checkout.root, dirname(name)).catch(() => "")) === dirname(target)
        ? target
        : undefined;
    };
    for (const target of await Promise.all((earlierInstall?.copied ?? []).map(resolveTarget)))
      if (target) await removeFolder(target);
    const copied: string[] = [];
    for (const name of setupOutput.names) {
      const target = await resolveTarget(name);
      if (!target || (await lstat(target).catch(() => undefined))) continue;
      await cp(join(setupOutput.root, name), target, COPY_OPTIONS);
      copied.push(name);
    }
    for (const target of await Promise.all(setupOutput.folders.map(resolveTarget)))
      if (target && !(await lstat(target).catch(() => undefined))) await mkdir(target, { recursive: true });
    await checkout.writeIgnoreList(setupOutput.hidden);
    installsByCheckout.set(checkout, { setupOutput, copied });
  }

  /**
   * Tasks share one run of the command. If the task that started the command is stopped, another task starts
   * it again.
   */
  async #runOnceForKey(key: string, tree: string, signal: AbortSignal): Promise<SetupOutput> {
    const cache =
      setupOutputCaches.get(this.#repository) ?? new Map<string, Promise<SetupOutput | undefined>>();
    setupOutputCaches.set(this.#repository, cache);
    for (let sharedRun = cache.get(key); sharedRun; sharedRun = cache.get(key)) {
      const setupOutput = await Promise.race([sharedRun, whenAborted(signal)]);
      signal.throwIfAborted();
      if (setupOutput) return setupOutput;
    }
    const ownRun = this.#run(tree, signal);
    const runForOthers = ownRun.catch((error: unknown) => {
      cache.delete(key);
      if (signal.aborted) return undefined;
      throw error;
    });
    cache.set(key, runForOthers);
    await runForOthers;
    return ownRun;
  }

  async #run(tree: string, signal: AbortSignal): Promise<SetupOutput> {
    const { command } = this.#setup;
    const refusal = await this.#sandbox.probeForRefusal();
    if (refusal) throw new Error(`The setup command cannot be run. ${refusal}`);
    if (!this.#sandbox.settings.setup)
      throw new Error("The setup command cannot be run, because the config has workspace: { setup: false }.");
    const checkout = await Checkout.create(this.#repository, tree);
    // An address with an @ may contain a password, so it is not passed on.
    const networkVariables = Object.entries(process.env).flatMap(([name, value = "@"]) =>
      NETWORK_SETTING.test(name) && !value.includes("@") ? [[name, value]] : [],
    );
    const options = { root: checkout.root, signal, network: true, env: Object.fromEntries(networkVariables) };
    const { ok, ending, output } = await this.#sandbox.run(command, options);
    if (ok) return listSetupOutput(checkout);
    await checkout.remove();
    const outputTail =
      output.length > MAX_OUTPUT_LENGTH ? withoutFirstWord(output.slice(-MAX_OUTPUT_LENGTH)) : output;
    throw new SetupError(`The setup command (${command}) ${ending}:\n${outputTail}`);
  }
}

/**
 * Lists the added files one by one where possible, so that a file which a step adds to the same folders is
 * still kept.
 */
async function listSetupOutput(checkout: Checkout): Promise<SetupOutput> {
  const paths = (names: string[]) => names.map((name) => decodePath(name.replace(/\/$/, "")));
  const [untracked, ignored] = [
    await checkout.listUntracked(),
    await checkout.listUntracked({ onlyIgnored: true }),
  ];
  const files = await checkout.listNewFiles([]);
  if (files.length > MAX_IGNORE_PATTERNS)
    return { root: checkout.root, names: paths(untracked), folders: [], hidden: untracked };
  const folders = paths(untracked.filter((name) => name.endsWith("/")));
  return { root: checkout.root, names: paths([...ignored, ...files]), folders, hidden: files };
}

const COPY_OPTIONS = {
  recursive: true,
  verbatimSymlinks: true,
  preserveTimestamps: true,
  mode: constants.COPYFILE_FICLONE,
};
