/** A value, or everything that is wrong with it. Each problem names a field and a fix. */
export type Checked<T> = { ok: true; value: T } | { ok: false; problems: string[] };

/** A mistake in what a person supplied. Its message is complete, and needs no stack trace. */
export class InputError extends Error {
  override name = "InputError";
}

const MAX_PROBLEMS_LISTED = 20;

export function formatProblems(problems: string[]): string {
  const more = problems.length - MAX_PROBLEMS_LISTED;
  const lines = [...problems.slice(0, MAX_PROBLEMS_LISTED), ...(more > 0 ? [`and ${more} more`] : [])];
  return lines.map((line) => `- ${line}`).join("\n");
}

const notValidError = (problems: string[], what: string) =>
  new InputError(`${what} is not valid:\n${formatProblems(problems)}`);

export function throwIfProblems(problems: string[], what: string): void {
  if (problems.length > 0) throw notValidError(problems, what);
}

export function valueOrThrow<T>(checked: Checked<T>, what: string): T {
  if (checked.ok) return checked.value;
  throw notValidError(checked.problems, what);
}
