import { type BlobStore, type Environment, ignoreUnreadable } from "@tercet/bus";
import {
  canonicalJson,
  checkStored,
  InputError,
  type Json,
  listProblems,
  parseExactly,
  Recording,
  type SnapshotId,
  secretPlacesIn,
} from "@tercet/contracts";
import { type Config, Redactor } from "@tercet/runtime";
import {
  type Difference,
  EMPTY_SNAPSHOT,
  type Manifest,
  objectsAddedBy,
  type Repository,
  readManifest,
  readObjects,
  readSecretsAt,
  type Snapshot,
  withRepository,
} from "@tercet/workspace";
import { requireSecrets, secretsOfRecording } from "./unresolved-secrets.ts";

interface RedactionOptions {
  config: Config;
  env: Environment;
  /** Whether to go on though the value of some secret cannot be had. */
  mayLackSecrets: boolean;
}

/**
 * The recording with the config's secrets hidden. A snapshot is named by its hash, so one that held a secret is built
 * again and gets a new name. Every part is changed alike, so it still plays.
 */
export async function redactRecording(
  recording: Recording,
  { config, env, mayLackSecrets }: RedactionOptions,
): Promise<{ recording: Recording; hidSecrets: boolean }> {
  const { blobs: given, ...rest } = recording;
  const blobs = blobStoreOf(given);
  const manifests = await manifestsIn(blobs, Object.keys(given));
  const own = recording.journals.filter(({ run_id }) => run_id === recording.run_id);

  const { redactor, renamed } = await withRepository(blobs, recording.run_id, async (repository) => {
    for (const id of manifests.keys()) await repository.fetch(id);
    const places = secretPlacesIn(own.flatMap(({ entries }) => entries));
    const lines = places.filter(({ encoding }) => encoding === "one_line");
    const whole = places.filter((place) => !lines.includes(place));
    const inFiles = {
      whole: await readSecretsAt(repository, whole),
      lines: await readSecretsAt(repository, lines),
    };
    const { secrets, missing } = secretsOfRecording(recording, { config, env, inFiles });
    if (!mayLackSecrets) requireSecrets(missing);
    const redactor = new Redactor(secrets);
    return { redactor, renamed: await redactSnapshots(repository, manifests, redactor) };
  });

  const kept: Recording["blobs"] = {};
  for (const id of [...renamed.values()].flatMap((snapshot) => snapshot.id ?? []))
    for (const name of [id, ...(await readManifest(blobs, id)).pack])
      kept[name] = Buffer.from((await blobs.get(name)) ?? []).toString("base64");

  const journals = rest.journals.map((journal) => ({
    ...journal,
    entries: journal.entries.filter(({ type }) => type !== "secrets_in_files"),
  }));
  const text = JSON.stringify({ ...rest, journals }, (_key, value: unknown) =>
    typeof value === "string" && renamed.has(value) ? renamed.get(value)?.id : value,
  );
  const hidden = redactor.json(parseExactly<Json>(text));
  const redacted = checkStored(Recording, { ...Object(hidden), blobs: kept });
  const hidSecrets = canonicalJson(hidden) !== canonicalJson({ ...rest, journals });
  if (redacted.ok) return { recording: redacted.value, hidSecrets };
  throw new InputError(
    `A secret of the config is so ordinary a word or number that hiding it breaks the recording. Change it, or list it in its server's not_secret.\n${listProblems(redacted.problems.map((problem) => redactor.text(problem)))}`,
  );
}

function blobStoreOf(encoded: Recording["blobs"]): BlobStore {
  const blobs = new Map<string, Uint8Array>(
    Object.entries(encoded).map(([name, data]) => [name, Buffer.from(data, "base64")]),
  );
  return {
    get: async (name) => blobs.get(name),
    put: async (name, data) => void blobs.set(name, data),
    remove: async (name) => void blobs.delete(name),
    list: async () => [...blobs.keys()].map((name) => ({ name, stored_at_ms: 0 })),
  };
}

/** Each after its parent. The other blobs are pieces of their packs. */
async function manifestsIn(blobs: BlobStore, names: string[]): Promise<Map<SnapshotId, Manifest>> {
  const unordered = new Map<SnapshotId, Manifest>();
  for (const name of names) {
    const manifest = await readManifest(blobs, name).catch(ignoreUnreadable);
    if (manifest) unordered.set(name, manifest);
  }
  const ordered = new Map<SnapshotId, Manifest>();
  const add = (id: SnapshotId | undefined) => {
    const manifest = id && !ordered.has(id) && unordered.get(id);
    if (!manifest) return;
    add(manifest.parent);
    ordered.set(id, manifest);
  };
  for (const id of unordered.keys()) add(id);
  return ordered;
}

/** What stands for each snapshot, by its old name. */
async function redactSnapshots(
  repository: Repository,
  manifests: Map<SnapshotId, Manifest>,
  redactor: Redactor,
): Promise<Map<SnapshotId, Snapshot>> {
  const renamed = new Map<SnapshotId, Snapshot>();
  const hide = (text: string) => redactor.text(text);
  for (const [id, { tree, parent: parentId, upload }] of manifests) {
    const parent = (parentId && renamed.get(parentId)) || EMPTY_SNAPSHOT;
    const differences = await repository.readDifferences(await repository.fetch(parentId), { tree });
    const redactedTree = await repository.writeTreeWithChanges(
      parent.tree,
      await redactFiles(repository, differences, redactor),
    );
    const redactedUpload = upload && {
      ...upload,
      folder: upload.folder && hide(upload.folder),
      first_paths: upload.first_paths.map(hide),
    };
    const isSame =
      redactedTree === tree && parent.id === parentId && redactedUpload?.folder === upload?.folder;
    renamed.set(
      id,
      isSame ? { id, tree } : (await repository.publish(redactedTree, parent, redactedUpload)).snapshot,
    );
  }
  return renamed;
}

async function redactFiles(
  repository: Repository,
  differences: Difference[],
  redactor: Redactor,
): Promise<Difference[]> {
  const replacements = new Map<string, string>();
  for await (const [id, data] of readObjects(repository, objectsAddedBy(differences))) {
    const input = redactor.bytes(data);
    if (input === data) continue;
    replacements.set(id, await repository.git.runForText(["hash-object", "-w", "--stdin"], { input }));
  }
  return differences.map(({ name, before, after }) => ({
    name: redactor.text(name),
    before,
    after: after && { ...after, id: replacements.get(after.id) ?? after.id },
  }));
}
