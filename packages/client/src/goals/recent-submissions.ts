const MAX_SUBMISSIONS = 10_000;

interface Submission {
  /** The hash of the goal. It shows whether the run that has this id was started by a different goal. */
  hash: string;
  /** The goal's place in the queue of goals. It is absent if the run already existed. */
  sequence?: number;
}

/** The latest goals that a client has sent and not yet followed, by run id. */
export class RecentSubmissions {
  readonly #byRunId = new Map<string, Submission>();

  add(runId: string, submission: Submission): void {
    this.#byRunId.set(runId, submission);
    if (this.#byRunId.size > MAX_SUBMISSIONS) this.#byRunId.delete(this.#byRunId.keys().next().value ?? "");
  }

  /** Returns the submission that it removed. */
  remove(runId: string): Submission | undefined {
    const submission = this.#byRunId.get(runId);
    this.#byRunId.delete(runId);
    return submission;
  }
}
