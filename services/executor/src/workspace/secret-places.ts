import type { JournalWriter } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import type { SecretPlace } from "@tercet/contracts";
import { checkpointsIn, secretPlacesIn } from "@tercet/run";
import { EMPTY_SNAPSHOT, objectsAddedBy, type Repository, readObjects } from "@tercet/workspace";
import type { AttemptFiles } from "./attempt-files.ts";

type FoundSecret = SecretPlace & { value: string };

// Most of a run's files are the same in all of its attempts, so each git object is scanned only once.
const secretsByRepository = new WeakMap<Repository, Map<string, FoundSecret[]>>();

/**
 * Journals one place for each secret that is in any version of the attempt's files. The critic shows these
 * files to its model, and must redact the secrets. In a deployment only the executor has the tool servers'
 * variables, so the critic is told where a secret is and reads the value from the file.
 */
export async function journalSecretPlaces(
  { repository, acceptedSnapshot }: AttemptFiles,
  { journal, redactor }: { journal: JournalWriter; redactor: Redactor | undefined },
): Promise<void> {
  if (!redactor?.hasSecrets) return;
  const differences = [await repository.readDifferences(EMPTY_SNAPSHOT, acceptedSnapshot)];
  for (const { from, to } of checkpointsIn(journal.entries))
    differences.push(
      await repository.readDifferences(await repository.fetch(from), await repository.fetch(to)),
    );

  const journaledKeys = new Set(secretPlacesIn(journal.entries).map(keyOf));
  const foundSecrets = await scanForSecrets(repository, objectsAddedBy(differences.flat()), redactor);
  const places = foundSecrets
    .map(({ value: _value, ...place }) => place)
    .filter((place) => !journaledKeys.has(keyOf(place)));
  if (places.length > 0) journal.stage({ type: "secrets_in_files", places });
}

const keyOf = ({ name, object, start, end, encoding }: SecretPlace) =>
  [name, object, start, end, encoding].join();

/** Returns the first place of each secret in these git objects. */
async function scanForSecrets(
  repository: Repository,
  objects: string[],
  redactor: Redactor,
): Promise<FoundSecret[]> {
  const secretsByObject = secretsByRepository.get(repository) ?? new Map<string, FoundSecret[]>();
  secretsByRepository.set(repository, secretsByObject);
  const unscannedObjects = objects.filter((object) => !secretsByObject.has(object));
  for await (const [object, data] of readObjects(repository, unscannedObjects))
    secretsByObject.set(
      object,
      redactor.locate(data).map((place) => ({ ...place, object })),
    );
  const places = objects.flatMap((object) => secretsByObject.get(object) ?? []);
  return [...new Map(places.toReversed().map((place) => [place.value, place])).values()];
}
