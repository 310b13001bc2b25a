import { type Changes, checkpointsIn, type JournalWriter, type StepWorkspace } from "@tercet/contracts";
import { breaksPins, Checkout, changeOf, type Repository, type Snapshot } from "@tercet/workspace";

/** An attempt's files. The journal says what they are, and a folder on this machine is only a copy of that. */
export class AttemptFiles {
  readonly repository: Repository;
  /** The accepted files that the step's changes are measured from. */
  readonly accepted: Snapshot;
  readonly #journal: JournalWriter;
  #copy: { checkout: Checkout; tree: string | undefined } | undefined;

  private constructor(repository: Repository, accepted: Snapshot, journal: JournalWriter) {
    this.repository = repository;
    this.accepted = accepted;
    this.#journal = journal;
  }

  static async open(repository: Repository, workspace: StepWorkspace, journal: JournalWriter) {
    const opening = journal.entries.find((entry) => entry.type === "files");
    if (opening) return new AttemptFiles(repository, await repository.fetch(opening.from), journal);

    const { tree, base } = await repository.compose(workspace.accepted);
    const accepted = (await repository.publish(tree, base)).snapshot;
    const { from, to } = workspace.carried ?? {};
    const rejected = await repository.differences(await repository.fetch(from), await repository.fetch(to));
    // A change to a pinned file can never be accepted, and a model might not undo it to the byte.
    const isPinned = breaksPins(workspace.pinned);
    const kept = rejected.filter((difference) => !isPinned(changeOf(difference)));
    const { snapshot, differences } = await repository.publish(
      await repository.overlay(tree, kept),
      accepted,
    );
    await journal.append({
      type: "files",
      from: accepted.id,
      to: snapshot.id,
      changed: differences.map(changeOf),
    });
    return new AttemptFiles(repository, accepted, journal);
  }

  /** Runs something that only reads. */
  async look<T>(act: (checkout: Checkout, tree: string) => Promise<T>): Promise<T> {
    const { tree } = await this.#current();
    return act((await this.#copyOf(tree)).checkout, tree);
  }

  /** Runs something, and stores the files as it left them. They count once its result is in the journal. */
  async change<T>(act: (checkout: Checkout, tree: string) => Promise<T>, signal: AbortSignal) {
    const before = await this.#current();
    const copy = await this.#copyOf(before.tree);
    // If this is cut short, the next call starts from a new copy.
    copy.tree = undefined;
    const value = await act(copy.checkout, before.tree);
    const { snapshot, differences } = await this.repository.publish(
      await copy.checkout.capture({ signal }),
      before,
    );
    copy.tree = snapshot.tree;
    const files: Changes = { from: before.id, to: snapshot.id, changed: differences.map(changeOf) };
    return { value, files: differences.length > 0 ? files : undefined };
  }

  async changes(): Promise<Changes> {
    const current = await this.#current();
    const differences = await this.repository.differences(this.accepted, current);
    return { from: this.accepted.id, to: current.id, changed: differences.map(changeOf) };
  }

  async close(): Promise<void> {
    await this.#copy?.checkout.remove();
    this.#copy = undefined;
  }

  #current(): Promise<Snapshot> {
    return this.repository.fetch(checkpointsIn(this.#journal.entries).at(-1)?.to);
  }

  async #copyOf(tree: string) {
    if (this.#copy?.tree === tree) return this.#copy;
    await this.close();
    this.#copy = { checkout: await Checkout.of(this.repository, tree), tree };
    return this.#copy;
  }
}
