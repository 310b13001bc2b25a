import { join } from "node:path";
import { isInside, listEntries, listLinksOnTheWay, readLink, resolveRealPath } from "./host-files.ts";

/**
 * A choice of this machine's files, for a sandbox to show read-only. Each file keeps its own path, because scripts and
 * links name their interpreters and libraries by absolute paths.
 */
export class VisibleFiles {
  readonly #shown: Set<string>;
  readonly #omitted: Set<string>;
  readonly #links: Map<string, string>;

  constructor(original?: VisibleFiles) {
    this.#shown = new Set(original ? original.#shown : []);
    this.#omitted = new Set(original ? original.#omitted : []);
    this.#links = new Map(original ? original.#links : []);
  }

  /** Shows a file, or a folder with all that is in it, and the links by which this path leads there. */
  show(path: string): void {
    const realPath = resolveRealPath(path);
    if (realPath === undefined) return;
    this.showLinksOnTheWay(path);
    this.#shown.add(realPath);
  }

  showLinksOnTheWay(path: string): void {
    for (const [link, target] of listLinksOnTheWay(path))
      if (!this.#omitted.has(link)) this.#links.set(link, target);
  }

  /** Leaves a real path out of whichever folder shows it. A path inside it that is shown by name stays. */
  omit(path: string): void {
    this.#omitted.add(path);
    this.#links.delete(path);
  }

  cancelOmission(path: string): void {
    this.#omitted.delete(path);
  }

  replaceWithLink(path: string, target: string): void {
    this.omit(path);
    this.#links.set(path, target);
  }

  /** Whether the path, or something in it, is shown by name. */
  namesAnythingIn(folder: string): boolean {
    return [...this.#shown, ...this.#links.keys()].some((path) => isInside(path, folder));
  }

  /** Whether something in the folder is shown by name, and the folder itself is not. */
  namesOnlyPartsOf(folder: string): boolean {
    return !this.#shown.has(folder) && !this.#links.has(folder) && this.namesAnythingIn(folder);
  }

  /**
   * Works out what to mount. A folder with an omitted path is mounted entry by entry, so that the path does not exist
   * at all. Covering it with an empty file would stop Maven, for one, which cannot parse an empty settings.xml.
   */
  listMounts(): { bound: string[]; links: [link: string, target: string][] } {
    const bound: string[] = [];
    const links = new Map(this.#links);
    const omitted = [...this.#omitted];
    const isBound = (path: string) => bound.some((folder) => isInside(path, folder));
    const bind = (path: string) => {
      if (this.#omitted.has(path)) return;
      if (!omitted.some((other) => isInside(other, path))) return void bound.push(path);
      for (const entry of listEntries(path)) {
        const child = join(path, entry.name);
        const target = entry.isSymbolicLink() ? readLink(child) : undefined;
        if (target === undefined) bind(child);
        else if (!this.#omitted.has(child)) links.set(child, target);
      }
    };
    for (const path of [...this.#shown].sort()) if (!isBound(path)) bind(path);
    return { bound: [...new Set(bound)], links: [...links].filter(([link]) => !isBound(link)) };
  }
}
