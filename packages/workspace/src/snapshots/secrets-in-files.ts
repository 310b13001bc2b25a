import type { SecretPlace } from "@tercet/contracts";
import type { Difference } from "../git/differences.ts";
import { GitError } from "../git/git.ts";
import type { Repository } from "./repository.ts";

/** The ids of the git objects that these differences add. */
export function objectsAddedBy(differences: Difference[]): string[] {
  return [...new Set(differences.flatMap(({ after }) => after?.id ?? []))];
}

/**
 * Yields each object's id and content, one object at a time. Callers search the content themselves, because
 * `git grep` accepts no NUL in a pattern and so cannot find UTF-16 text.
 */
export async function* readObjects({ git }: Repository, objects: string[]): AsyncIterable<[string, Buffer]> {
  if (objects.length === 0) return;
  const input = Buffer.from(`${objects.join("\n")}\n`);
  let pending: Buffer[] = [];
  let missingBytes = 0;
  for await (const chunk of git.stream(["cat-file", "--buffer", "--batch=%(objectname) %(objectsize)"], {
    input,
  })) {
    pending.push(chunk);
    missingBytes -= chunk.length;
    if (missingBytes > 0) continue;
    let rest = Buffer.concat(pending);
    for (let start = rest.indexOf("\n") + 1; start > 0; start = rest.indexOf("\n") + 1) {
      const [id = "", size] = rest.toString("latin1", 0, start - 1).split(" ");
      if (size === "missing") throw new GitError(`The workspace lacks the object ${id}.`);
      // A newline follows each content.
      const end = start + Number(size);
      missingBytes = end + 1 - rest.length;
      if (missingBytes > 0) break;
      yield [id, rest.subarray(start, end)];
      rest = rest.subarray(end + 1);
    }
    pending = [rest];
  }
}

/**
 * Reads the secrets at these places, as a map from each value to its name. Each value is decoded, so that a
 * redactor can derive all of its encoded forms.
 */
export async function readSecretsAt(
  repository: Repository,
  places: SecretPlace[],
): Promise<Map<string, string>> {
  const secrets = new Map<string, string>();
  for await (const [id, data] of readObjects(repository, [...new Set(places.map(({ object }) => object))]))
    for (const { name, start, end, charset, encoding } of places.filter(({ object }) => object === id))
      secrets.set(DECODERS[encoding](textOf(data.subarray(start, end), charset)), name);
  return secrets;
}

const textOf = (bytes: Buffer, charset: SecretPlace["charset"]) =>
  charset === "utf16be" ? Buffer.from(bytes).swap16().toString("utf16le") : bytes.toString(charset);

const fromJson = (text: string) => String(JSON.parse(`"${text}"`));

const DECODERS: Record<SecretPlace["encoding"], (text: string) => string> = {
  plain: (text) => text,
  one_line: (text) => text,
  json: fromJson,
  json_in_json: (text) => fromJson(fromJson(text)),
  url: decodeURIComponent,
  base64: (text) => Buffer.from(text, "base64").toString(),
};
