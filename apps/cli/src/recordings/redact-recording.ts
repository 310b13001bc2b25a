import {
  canonicalJson,
  checkStoredValue,
  type Environment,
  formatProblems,
  InputError,
  type Json,
  parseExactly,
} from "@tercet/base";
import { type BlobStore, ignoreUnreadable } from "@tercet/bus";
import { type Config, Redactor } from "@tercet/config";
import { Recording, type SnapshotId } from "@tercet/contracts";
import { secretPlacesIn } from "@tercet/run";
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
import { refuseMissingSecrets, secretsOfRecording } from "./required-secrets.ts";

interface RedactionOptions {
  config: Config;
  env: Environment;
  /** Whether to go on when the value of some secret is not available. */
  mayLackSecrets: boolean;
}

/**
 * Returns the recording with the config's secrets hidden. A snapshot is named by its hash, so a snapshot that
 * held a secret is built again and gets a new name. Every part of the recording is changed in the same way,
 * so the recording can still be replayed.
 */
export async function buildRedactedRecording(
  recording: Recording,
  { config, env, mayLackSecrets }: RedactionOptions,
): Promise<{ recording: Recording; hidSecrets: boolean }> {
  const { blobs: encodedBlobs, ...rest } = recording;
  const blobs = inMemoryBlobStore(encodedBlobs);
  const manifests = await readManifests(blobs, Object.keys(encodedBlobs));
  const ownJournals = recording.journals.filter(({ run_id }) => run_id === recording.run_id);

  const { redactor, snapshotsByOldId } = await withRepository(blobs, recording.run_id, async (repository) => {
    for (const id of manifests.keys()) await repository.fetch(id);
    const places = secretPlacesIn(ownJournals.flatMap(({ entries }) => entries));
    const linePlaces = places.filter(({ encoding }) => encoding === "one_line");
    const wholeValuePlaces = places.filter((place) => !linePlaces.includes(place));
    const inFiles = {
      whole: await readSecretsAt(repository, wholeValuePlaces),
      lines: await readSecretsAt(repository, linePlaces),
    };
    const { secrets, missingNames } = secretsOfRecording(recording, { config, env, inFiles });
    if (!mayLackSecrets) refuseMissingSecrets(missingNames);
    const redactor = new Redactor(secrets);
    return { redactor, snapshotsByOldId: await storeRedactedSnapshots(repository, manifests, redactor) };
  });

  const keptBlobs: Recording["blobs"] = {};
  for (const id of [...snapshotsByOldId.values()].flatMap((snapshot) => snapshot.id ?? []))
    for (const name of [id, ...(await readManifest(blobs, id)).pack])
      keptBlobs[name] = Buffer.from((await blobs.get(name)) ?? []).toString("base64");

  const journals = rest.journals.map((journal) => ({
    ...journal,
    entries: journal.entries.filter(({ type }) => type !== "secrets_in_files"),
  }));
  const text = JSON.stringify({ ...rest, journals }, (_key, value: unknown) =>
    typeof value === "string" && snapshotsByOldId.has(value) ? snapshotsByOldId.get(value)?.id : value,
  );
  const redactedJson = redactor.json(parseExactly<Json>(text));
  const checkedRecording = checkStoredValue(Recording, { ...Object(redactedJson), blobs: keptBlobs });
  const hidSecrets = canonicalJson(redactedJson) !== canonicalJson({ ...rest, journals });
  if (checkedRecording.ok) return { recording: checkedRecording.value, hidSecrets };
  throw new InputError(
    `A secret of the config is so ordinary a word or number that hiding it breaks the recording. Change it, or list it in its server's not_secret.\n${formatProblems(checkedRecording.problems.map((problem) => redactor.text(problem)))}`,
  );
}

function inMemoryBlobStore(encoded: Recording["blobs"]): BlobStore {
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

/**
 * Returns the snapshots' manifests, each after its parent. A blob that is not a manifest is a piece of a
 * snapshot's pack, and is skipped.
 */
async function readManifests(blobs: BlobStore, names: string[]): Promise<Map<SnapshotId, Manifest>> {
  const unorderedManifests = new Map<SnapshotId, Manifest>();
  for (const name of names) {
    const manifest = await readManifest(blobs, name).catch(ignoreUnreadable);
    if (manifest) unorderedManifests.set(name, manifest);
  }
  const orderedManifests = new Map<SnapshotId, Manifest>();
  const addAfterParent = (id: SnapshotId | undefined) => {
    const manifest = id && !orderedManifests.has(id) && unorderedManifests.get(id);
    if (!manifest) return;
    addAfterParent(manifest.parent);
    orderedManifests.set(id, manifest);
  };
  for (const id of unorderedManifests.keys()) addAfterParent(id);
  return orderedManifests;
}

/** Returns the snapshot that replaces each snapshot, by the old snapshot's id. */
async function storeRedactedSnapshots(
  repository: Repository,
  manifests: Map<SnapshotId, Manifest>,
  redactor: Redactor,
): Promise<Map<SnapshotId, Snapshot>> {
  const snapshotsByOldId = new Map<SnapshotId, Snapshot>();
  const hide = (text: string) => redactor.text(text);
  for (const [id, { tree, parent: parentId, upload }] of manifests) {
    const parent = (parentId && snapshotsByOldId.get(parentId)) || EMPTY_SNAPSHOT;
    const differences = await repository.readDifferences(await repository.fetch(parentId), { tree });
    const redactedTree = await repository.writeTreeWithChanges(
      parent.tree,
      await storeRedactedFiles(repository, differences, redactor),
    );
    const redactedUpload = upload && {
      ...upload,
      folder: upload.folder && hide(upload.folder),
      first_paths: upload.first_paths.map(hide),
    };
    const isSame =
      redactedTree === tree && parent.id === parentId && redactedUpload?.folder === upload?.folder;
    snapshotsByOldId.set(
      id,
      isSame ? { id, tree } : (await repository.publish(redactedTree, parent, redactedUpload)).snapshot,
    );
  }
  return snapshotsByOldId;
}

async function storeRedactedFiles(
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
