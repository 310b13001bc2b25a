import { checkpointsIn, type JournalWriter, type SecretPlace, secretPlacesIn } from "@tercet/contracts";
import type { Redactor } from "@tercet/runtime";
import { EMPTY, objectsAddedBy, type Repository, readObjects } from "@tercet/workspace";
import type { AttemptFiles } from "./attempt-files.ts";

type Found = SecretPlace & { value: string };

// Most of a run's files are the same for all of its attempts, so each content is searched once.
const searched = new WeakMap<Repository, Map<string, Found[]>>();

/**
 * Journals one place for each secret that any version of the attempt's files holds. In a deployment only the executor
 * has the tool servers' variables, and the critic, which shows these files to its model, must not be given them.
 */
export async function journalSecretPlaces(
  { repository, accepted }: AttemptFiles,
  { journal, redactor }: { journal: JournalWriter; redactor: Redactor | undefined },
): Promise<void> {
  if (!redactor?.hasSecrets) return;
  const differences = [await repository.differences(EMPTY, accepted)];
  for (const { from, to } of checkpointsIn(journal.entries))
    differences.push(await repository.differences(await repository.fetch(from), await repository.fetch(to)));

  const journaled = new Set(secretPlacesIn(journal.entries).map(keyOf));
  const found = await findSecrets(repository, objectsAddedBy(differences.flat()), redactor);
  const places = found
    .map(({ value: _value, ...place }) => place)
    .filter((one) => !journaled.has(keyOf(one)));
  if (places.length > 0) journal.stage({ type: "secrets_in_files", places });
}

const keyOf = ({ name, object, start, end, encoding }: SecretPlace) =>
  [name, object, start, end, encoding].join();

/** The first place of each secret. */
async function findSecrets(repository: Repository, objects: string[], redactor: Redactor): Promise<Found[]> {
  const known = searched.get(repository) ?? new Map<string, Found[]>();
  searched.set(repository, known);
  const unsearched = objects.filter((object) => !known.has(object));
  for await (const [object, data] of readObjects(repository, unsearched))
    known.set(
      object,
      redactor.locate(data).map((place) => ({ ...place, object })),
    );
  const places = objects.flatMap((object) => known.get(object) ?? []);
  return [...new Map(places.toReversed().map((place) => [place.value, place])).values()];
}
