import type { JournalWriter } from "@tercet/bus";
import { SHELL_TOOL, type StepWorkspace, type WorkspaceChanges } from "@tercet/contracts";
import { callsIn, checkpointsIn, isBackgroundTool, isBrowserTool } from "@tercet/run";
import {
  type Background,
  breaksPins,
  Checkout,
  changeOf,
  type Repository,
  type Snapshot,
} from "@tercet/workspace";
import {
  discardWork,
  keepParkedWork,
  type StopWatcher,
  takeParkedWork,
  type WorkingCopy,
} from "./parked-work.ts";

/**
 * An attempt's files. The journal says which snapshot is current, and the folder on this machine is only a
 * copy of that snapshot.
 */
export class AttemptFiles {
  readonly repository: Repository;
  /** The accepted files, from which the step's changes are measured. */
  readonly acceptedSnapshot: Snapshot;
  /** What the attempt has started on these files. It is parked, resumed and closed with them. */
  background: Background | undefined;
  readonly #journal: JournalWriter;
  #copy: WorkingCopy | undefined;
  #hasLostIgnoredFiles = false;

  private constructor(repository: Repository, acceptedSnapshot: Snapshot, journal: JournalWriter) {
    this.repository = repository;
    this.acceptedSnapshot = acceptedSnapshot;
    this.#journal = journal;
  }

  static async open(repository: Repository, workspace: StepWorkspace, journal: JournalWriter) {
    const firstEntry = journal.entries.find((entry) => entry.type === "files");
    if (firstEntry) return new AttemptFiles(repository, await repository.fetch(firstEntry.from), journal);

    const { tree, base } = await repository.fetchTreeOf(workspace.accepted);
    const acceptedSnapshot = (await repository.publish(tree, base)).snapshot;
    const { from, to } = workspace.carried ?? {};
    const carriedDifferences = await repository.readDifferences(
      await repository.fetch(from),
      await repository.fetch(to),
    );
    // The last attempt's changes are carried over, except those to pinned files. A change to a pinned file
    // can never be accepted, and a model might not undo it exactly.
    const breaksAPin = breaksPins(workspace);
    const keptDifferences = carriedDifferences.filter((difference) => !breaksAPin(changeOf(difference)));
    const { snapshot, differences } = await repository.publish(
      await repository.writeTreeWithChanges(tree, keptDifferences),
      acceptedSnapshot,
    );
    await journal.append({
      type: "files",
      from: acceptedSnapshot.id,
      to: snapshot.id,
      changed: differences.map(changeOf),
    });
    return new AttemptFiles(repository, acceptedSnapshot, journal);
  }

  get journalEntries() {
    return this.#journal.entries;
  }

  /** Runs an action that only reads the files. */
  async runReadOnly<T>(action: (checkout: Checkout, tree: string) => Promise<T>): Promise<T> {
    const { tree } = await this.#fetchCurrentSnapshot();
    return action((await this.#openCopyOf(tree)).checkout, tree);
  }

  /**
   * Runs an action, and stores a snapshot of the files as the action left them. The snapshot becomes current
   * only when the call's result is in the journal.
   */
  async runAndSnapshot<T>(action: (checkout: Checkout, tree: string) => Promise<T>, signal: AbortSignal) {
    const before = await this.#fetchCurrentSnapshot();
    const copy = await this.#openCopyOf(before.tree);
    // The copy is marked as unknown, so that if the action is cut short, the next call starts from a new
    // copy.
    copy.tree = undefined;
    const value = await action(copy.checkout, before.tree);
    const { snapshot, differences } = await this.repository.publish(
      await copy.checkout.writeTree({ signal }),
      before,
    );
    copy.tree = snapshot.tree;
    const files: WorkspaceChanges = { from: before.id, to: snapshot.id, changed: differences.map(changeOf) };
    return { value, files: differences.length > 0 ? files : undefined };
  }

  async loadChanges(): Promise<WorkspaceChanges> {
    const current = await this.#fetchCurrentSnapshot();
    const differences = await this.repository.readDifferences(this.acceptedSnapshot, current);
    return { from: this.acceptedSnapshot.id, to: current.id, changed: differences.map(changeOf) };
  }

  /** Leaves the copy and the background on this machine, for when the attempt is resumed. */
  park(attemptId: string, watchForStop: StopWatcher): void {
    const work = this.#takeWork();
    if (work.copy || work.background) keepParkedWork(this.#keyOfWork(attemptId), work, watchForStop);
  }

  resume(attemptId: string): void {
    const work = takeParkedWork(this.#keyOfWork(attemptId));
    this.#copy = work?.copy;
    this.background = work?.background;
  }

  /** Whether, since this was last asked, a new copy has taken the place of one in which commands had run. */
  takeLossOfIgnoredFiles(): boolean {
    const hasLost = this.#hasLostIgnoredFiles;
    this.#hasLostIgnoredFiles = false;
    return hasLost;
  }

  close(): Promise<void> {
    return discardWork(this.#takeWork());
  }

  #takeWork() {
    const work = { copy: this.#copy, background: this.background };
    this.#copy = this.background = undefined;
    return work;
  }

  /** Parked work is out of date once another worker has run a command or used a browser for the attempt. */
  #keyOfWork(attemptId: string): string {
    const calls = this.#countCallsRun(
      (tool) => tool === SHELL_TOOL || isBackgroundTool(tool) || isBrowserTool(tool),
    );
    return `${this.repository.folder} ${attemptId} ${calls}`;
  }

  #countCallsRun(isCounted: (tool: string) => boolean): number {
    return callsIn(this.#journal.entries).filter(
      ({ tool, result }) => isCounted(tool) && result && !result.answered_by,
    ).length;
  }

  #fetchCurrentSnapshot(): Promise<Snapshot> {
    return this.repository.fetch(checkpointsIn(this.#journal.entries).at(-1)?.to);
  }

  async #openCopyOf(tree: string) {
    if (this.#copy?.tree === tree) return this.#copy;
    await this.#copy?.checkout.remove();
    this.#copy = undefined;
    this.#hasLostIgnoredFiles = this.#countCallsRun((tool) => tool === SHELL_TOOL) > 0;
    this.#copy = { checkout: await Checkout.create(this.repository, tree), tree };
    return this.#copy;
  }
}
