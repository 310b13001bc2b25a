import type { SecretPlace } from "@tercet/contracts";
import type { Difference } from "./changes.ts";
import type { Repository } from "./repository.ts";

/** The contents that these differences bring in, by their ids. */
export function objectsAddedBy(differences: Difference[]): string[] {
  return [...new Set(differences.flatMap(({ after }) => after?.id ?? []))];
}

/** The contents of those objects that may hold one of the texts. Git searches, so that the rest are never read here. */
export async function readObjectsHolding(
  { git }: Repository,
  objects: string[],
  texts: string[],
): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  if (objects.length === 0 || texts.length === 0) return found;
  // Git searches only trees. In this one, each object is named by its id.
  const tree = await git.text(["mktree"], {
    input: asLines(objects.map((id) => `100644 blob ${id}\t${id}`)),
  });
  // The texts go in on standard input, since any user can read a process's arguments.
  const search = ["grep", "--files-with-matches", "-z", "--text", "--fixed-strings", "-f", "-", tree];
  const hits = await git.fields(search, { input: asLines(texts.map(longestLineOf)), allow: [1] });
  if (hits.length === 0) return found;

  const batch = await git.bytes(["cat-file", "--batch=%(objectname) %(objectsize)"], {
    input: asLines(hits),
  });
  for (let at = 0; at < batch.length; ) {
    const start = batch.indexOf("\n", at) + 1;
    const [id = "", size] = batch.toString("latin1", at, start).split(" ");
    found.set(id, batch.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return found;
}

/** The secrets at these places, by value, each with its name. */
export async function readSecretsAt(
  { git }: Repository,
  places: SecretPlace[],
): Promise<Map<string, string>> {
  const secrets = new Map<string, string>();
  for (const { name, object, start, end } of places) {
    const data = await git.bytes(["cat-file", "blob", object]);
    secrets.set(data.toString("utf8", start, end), name);
  }
  return secrets;
}

const asLines = (lines: string[]) => Buffer.from(`${lines.join("\n")}\n`);

const longestLineOf = (text: string) =>
  text.split(/\r?\n/).reduce((longest, line) => (line.length > longest.length ? line : longest));
