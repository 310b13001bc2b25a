import { constants, cp, lstat, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { whenAborted } from "@tercet/bus";
import type { Setup } from "@tercet/contracts";
import { Checkout, removeFolder } from "./checkout.ts";
import { confined } from "./confinement.ts";
import { withoutFirstWord } from "./cut-output.ts";
import { readable } from "./git.ts";
import type { Repository } from "./repository.ts";
import type { Sandbox } from "./sandbox.ts";

const OUTPUT_SHOWN = 2_000;
/** Git tries each pattern on each file, so beyond this it is given their folders. */
const MOST_PATTERNS = 1_000;

/** How this machine reaches a registry. */
const NETWORK_SETTING =
  /^((https?|no)_proxy|npm_config_registry|pip_(index_url|cert)|node_extra_ca_certs|ssl_cert_(file|dir))$/i;

/** The command failed, which the files may be to blame for. */
export class SetupError extends Error {
  override name = "SetupError";
}

/** What a setup command added to the files that it was run on. */
interface Products {
  root: string;
  names: string[];
  /** Made, and left to the step to fill. */
  folders: string[];
  /** What no capture is to take, though .gitignore does not name it. */
  hidden: string[];
}

const caches = new WeakMap<Repository, Map<string, Promise<Products | undefined>>>();

/** Gives checkouts the ignored files that do not travel. The command itself runs on a copy, once for each key. */
export class Installer {
  readonly #repository: Repository;
  readonly #sandbox: Sandbox;
  readonly #setup: Setup;
  readonly #installed = new WeakMap<Checkout, { products: Products; copied: string[] }>();

  constructor(repository: Repository, sandbox: Sandbox, setup: Setup) {
    this.#repository = repository;
    this.#sandbox = sandbox;
    this.#setup = setup;
  }

  /** The command has the network, so it is run on the accepted files unless a file that it depends on has changed. */
  async install(checkout: Checkout, trees: { accepted: string; current: string }, signal: AbortSignal) {
    const keyOf = (tree: string) => this.#repository.entries(tree, this.#setup.depends_on);
    const [accepted, key] = await Promise.all([keyOf(trees.accepted), keyOf(trees.current)]);
    const products = await this.#productsFor(key, key === accepted ? trees.accepted : trees.current, signal);
    const earlier = this.#installed.get(checkout);
    if (earlier?.products === products) return;

    // The files may have a link where the command had a folder.
    const placeOf = async (name: string) => {
      const place = join(checkout.root, name);
      return (await confined(checkout.root, dirname(name)).catch(() => "")) === dirname(place)
        ? place
        : undefined;
    };
    for (const place of await Promise.all((earlier?.copied ?? []).map(placeOf)))
      if (place) await removeFolder(place);
    const copied: string[] = [];
    for (const name of products.names) {
      const place = await placeOf(name);
      if (!place || (await lstat(place).catch(() => undefined))) continue;
      await cp(join(products.root, name), place, COPY);
      copied.push(name);
    }
    for (const place of await Promise.all(products.folders.map(placeOf)))
      if (place && !(await lstat(place).catch(() => undefined))) await mkdir(place, { recursive: true });
    await checkout.ignore(products.hidden);
    this.#installed.set(checkout, { products, copied });
  }

  /** Tasks share one run of the command. If the task that began it is cut off, another begins it again. */
  async #productsFor(key: string, tree: string, signal: AbortSignal): Promise<Products> {
    const cache = caches.get(this.#repository) ?? new Map<string, Promise<Products | undefined>>();
    caches.set(this.#repository, cache);
    for (let known = cache.get(key); known; known = cache.get(key)) {
      const products = await Promise.race([known, whenAborted(signal)]);
      signal.throwIfAborted();
      if (products) return products;
    }
    const made = this.#run(tree, signal);
    const shared = made.catch((error: unknown) => {
      cache.delete(key);
      if (signal.aborted) return undefined;
      throw error;
    });
    cache.set(key, shared);
    await shared;
    return made;
  }

  async #run(tree: string, signal: AbortSignal): Promise<Products> {
    const { command } = this.#setup;
    const refusal = await this.#sandbox.refusal();
    if (refusal) throw new Error(`The setup command cannot be run. ${refusal}`);
    if (!this.#sandbox.settings.setup)
      throw new Error("The setup command cannot be run, because the config has workspace: { setup: false }.");
    const copy = await Checkout.of(this.#repository, tree);
    // An address with an @ holds a password.
    const passed = Object.entries(process.env).flatMap(([name, value = "@"]) =>
      NETWORK_SETTING.test(name) && !value.includes("@") ? [[name, value]] : [],
    );
    const options = { root: copy.root, signal, network: true, env: Object.fromEntries(passed) };
    const { ok, ending, output } = await this.#sandbox.run(command, options);
    if (ok) return productsIn(copy);
    await copy.remove();
    const shown = output.length > OUTPUT_SHOWN ? withoutFirstWord(output.slice(-OUTPUT_SHOWN)) : output;
    throw new SetupError(`The setup command (${command}) ${ending}:\n${shown}`);
  }
}

/** File by file where it can be, so that what a step adds to one of these folders is kept. */
async function productsIn(copy: Checkout): Promise<Products> {
  const paths = (names: string[]) => names.map((name) => readable(name.replace(/\/$/, "")));
  const [all, ignored] = [await copy.untracked(), await copy.untracked({ onlyIgnored: true })];
  const files = await copy.newFiles([]);
  if (files.length > MOST_PATTERNS) return { root: copy.root, names: paths(all), folders: [], hidden: all };
  const folders = paths(all.filter((name) => name.endsWith("/")));
  return { root: copy.root, names: paths([...ignored, ...files]), folders, hidden: files };
}

const COPY = {
  recursive: true,
  verbatimSymlinks: true,
  preserveTimestamps: true,
  mode: constants.COPYFILE_FICLONE,
};
