import { lstat, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Pins, WorkspaceSetup } from "@tercet/contracts";
import { decodePath } from "../git/git.ts";
import { resolveInsideWorkspace } from "../paths/confinement.ts";
import { breaksPins } from "../paths/pins.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { Checkout } from "../snapshots/checkout.ts";
import { removeFolder } from "../snapshots/remove-folder.ts";
import { EMPTY_SNAPSHOT, type Repository } from "../snapshots/repository.ts";
import { copyPath, replaceFolderWithCopy } from "./copy.ts";
import { copyDownloadCaches } from "./download-caches.ts";
import { runSetup, type SetupOutput } from "./run-setup.ts";
import { SetupCache } from "./setup-cache.ts";

/** The manifests and lock files of the usual package managers, at any depth. */
export const DEPENDENCY_FILE = new RegExp(
  `(^|/)(${[
    "(package(-lock)?|npm-shrinkwrap|composer)\\.json|pnpm-(lock|workspace)\\.yaml|\\.npmrc|bun\\.lockb|[^/]+\\.lock",
    "pyproject\\.toml|setup\\.(py|cfg)|[^/]*(requirements|constraints)[^/]*\\.txt|requirements/[^/]+\\.txt|Pipfile",
    "Cargo\\.toml|go\\.(mod|sum|work)|Gemfile|[^/]+\\.gemspec|pom\\.xml|[^/]+\\.versions\\.toml|[^/]+\\.gradle(\\.kts)?",
  ].join("|")})$`,
);

interface Trees {
  accepted: string;
  current: string;
}

/** The files that the command runs on, and the key under which its output is kept. */
interface SetupSource {
  tree: string;
  key: string;
}

/** A checkout can outlive its installer, when its attempt is parked and resumed. */
const installsByCheckout = new WeakMap<Checkout, { key: string; copied: string[] }>();

/**
 * Gives checkouts what the setup command makes, such as node_modules, because snapshots do not include those files.
 * The command always runs on a checkout of its own, so that no other command can change what it made.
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

  /** Runs setup on the accepted files, unless it has run on them, and lets an action look at what it made. */
  async inspectSetupOf<T>(
    accepted: string,
    signal: AbortSignal,
    action: (output: SetupOutput) => Promise<T>,
  ) {
    const source = await this.#chooseSource({ accepted, current: accepted });
    return this.#useOutput({ source, accepted, signal }, action);
  }

  /**
   * Installs into a checkout that a step is working in. Running setup after every edit would be too slow, so it runs
   * again only for a change to the dependencies, or if `onCurrentFiles` says so.
   */
  async install(checkout: Checkout, trees: Trees, signal: AbortSignal, { onCurrentFiles = false } = {}) {
    const usualSource = await this.#chooseSource(trees);
    const source = onCurrentFiles ? { tree: trees.current, key: trees.current } : usualSource;
    const earlierInstall = installsByCheckout.get(checkout);
    if (earlierInstall?.key === usualSource.key) return;
    await this.#useOutput({ source, accepted: trees.accepted, signal }, async (output) => {
      const copied = await copyInto(checkout, output, earlierInstall?.copied ?? []);
      installsByCheckout.set(checkout, { key: usualSource.key, copied });
    });
  }

  hasInstalledInto(checkout: Checkout): boolean {
    return installsByCheckout.has(checkout);
  }

  /**
   * Creates a checkout that is just as setup leaves the current files, as on a machine that has never seen other files.
   * Setup may build, and a build of other files would prove nothing about these. Only `depends_on` lets one be reused.
   * A pinned file that setup has changed is put back, because setup runs code that a step may have written.
   */
  async createCheckoutToJudge(trees: Trees, pins: Pins, signal: AbortSignal): Promise<Checkout> {
    const { accepted, current } = trees;
    const { depends_on } = this.#setup;
    const checkout = await Checkout.create(this.#repository, depends_on ? current : EMPTY_SNAPSHOT.tree);
    try {
      if (depends_on) await this.install(checkout, trees, signal);
      else
        await this.#useOutput(
          { source: { tree: current, key: current }, accepted, signal },
          async (output) => {
            await replaceFolderWithCopy(output.checkout.root, checkout.root);
            await replaceFolderWithCopy(output.checkout.home, checkout.home);
            const breaksAPin = breaksPins(pins);
            await checkout.restoreFiles(
              current,
              output.changedNames.filter((name) =>
                breaksAPin({ path: decodePath(name), change: "modified" }),
              ),
            );
          },
        );
      return checkout;
    } catch (error) {
      await checkout.remove();
      throw error;
    }
  }

  async #chooseSource({ accepted, current }: Trees): Promise<SetupSource> {
    const [acceptedKey, key] = await Promise.all([
      this.#readKey({ accepted, current: accepted }),
      this.#readKey({ accepted, current }),
    ]);
    return { key, tree: key === acceptedKey ? accepted : current };
  }

  async #readKey({ accepted, current }: Trees): Promise<string> {
    if (this.#setup.depends_on) return this.#repository.listEntries(current, this.#setup.depends_on);
    const differences = await this.#repository.readDifferences({ tree: accepted }, { tree: current });
    const changedDependencies = differences.filter(({ name }) => DEPENDENCY_FILE.test(name));
    return [accepted, ...changedDependencies.map(({ name, after }) => `${after?.id} ${name}`)].join("\n");
  }

  #useOutput<T>(
    { source, accepted, signal }: { source: SetupSource; accepted: string; signal: AbortSignal },
    action: (output: SetupOutput) => Promise<T>,
  ): Promise<T> {
    const cache = SetupCache.of(this.#repository);
    const run = async () => {
      const checkout = await Checkout.create(this.#repository, source.tree);
      try {
        // Only the downloads for the accepted files are passed on, so that a rejected attempt leaves nothing that could
        // sway a later verdict.
        await cache.useIfFinished(await this.#readKey({ accepted, current: accepted }), (earlier) =>
          copyDownloadCaches(earlier.checkout.home, checkout.home),
        );
        return await runSetup(this.#setup.command, checkout, { sandbox: this.#sandbox, signal });
      } catch (error) {
        await checkout.remove();
        throw error;
      }
    };
    return cache.use(source.key, { run, signal }, action);
  }
}

/** Replaces an earlier install with this one, and returns the names that it copied. */
async function copyInto(checkout: Checkout, output: SetupOutput, earlierNames: string[]): Promise<string[]> {
  // The checkout may have a link where the setup command had a folder, and nothing is copied through a link.
  const resolveTarget = async (name: string) => {
    const target = join(checkout.root, name);
    const folder = await resolveInsideWorkspace(checkout.root, dirname(name)).catch(() => "");
    return folder === dirname(target) ? target : undefined;
  };
  for (const target of await Promise.all(earlierNames.map(resolveTarget)))
    if (target) await removeFolder(target);
  const copied: string[] = [];
  for (const name of output.names) {
    const target = await resolveTarget(name);
    if (!target || (await lstat(target).catch(() => undefined))) continue;
    if (
      !(await mkdir(dirname(target), { recursive: true }).then(
        () => true,
        () => false,
      ))
    )
      continue;
    await copyPath(join(output.checkout.root, name), target);
    copied.push(name);
  }
  for (const target of await Promise.all(output.folders.map(resolveTarget)))
    if (target && !(await lstat(target).catch(() => undefined))) await mkdir(target, { recursive: true });
  await replaceFolderWithCopy(output.checkout.home, checkout.home);
  await checkout.writeIgnoreList(output.hidden);
  return copied;
}
