import type { SecretPlace } from "@tercet/contracts";
import type { Redactor } from "@tercet/runtime";
import { EMPTY, objectsAddedBy, type Repository, readObjectsHolding, type Snapshot } from "@tercet/workspace";

type Found = SecretPlace & { form: string };

// Most of a run's files are the same for all of its attempts, so each content is searched once.
const searched = new WeakMap<Repository, Map<string, Found[]>>();

/**
 * One place for each secret that these files hold. In a deployment only the executor has the tool servers' variables,
 * and the critic, which shows these files to its model, must not be given them.
 */
export async function findSecretPlaces(
  repository: Repository,
  snapshots: Snapshot[],
  redactor: Redactor,
): Promise<SecretPlace[]> {
  if (redactor.forms.length === 0) return [];
  const known = searched.get(repository) ?? new Map<string, Found[]>();
  searched.set(repository, known);
  const listings = await Promise.all(snapshots.map((snapshot) => repository.differences(EMPTY, snapshot)));
  const objects = objectsAddedBy(listings.flat());
  const unsearched = objects.filter((object) => !known.has(object));
  const holding = await readObjectsHolding(repository, unsearched, redactor.forms);
  for (const object of unsearched) {
    const data = holding.get(object);
    known.set(object, data ? redactor.locate(data).map((place) => ({ ...place, object })) : []);
  }
  const places = objects.flatMap((object) => known.get(object) ?? []);
  return [...new Map(places.map((place) => [place.form, place])).values()].map(
    ({ form: _form, ...place }) => place,
  );
}
