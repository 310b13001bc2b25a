import type { Json } from "@tercet/base";
import { valueFingerprintOf } from "./equality.ts";
import { aBoolean, aList, aNumber, type Keyword, type KeywordContext, refuseAsIdle } from "./keyword.ts";
import { type Check, partFits, recordMismatch, type Visit } from "./walk.ts";

const onLists =
  (check: (list: Json[], visit: Visit) => boolean): Check =>
  (value, visit) =>
    !Array.isArray(value) || check(value, visit);

const firstItems: Keyword = (given, context) => {
  const schemas = aList(given, context).map(context.forPart);
  return onLists((list, visit) =>
    visit.walk.all(
      schemas.entries(),
      ([index, schema]) => index >= list.length || partFits(schema, list[index] ?? null, index, visit),
    ),
  );
};

/** Checks against one schema all the items that no other keyword has evaluated. */
function otherItems(given: Json, context: KeywordContext, isTaken: (index: number, visit: Visit) => boolean) {
  const schema = context.forPart(given);
  return onLists((list, visit) =>
    visit.walk.all(list.keys(), (index) => {
      if (isTaken(index, visit)) return true;
      if (given === false) return recordMismatch(visit, `must NOT have more than ${index} items`);
      return partFits(schema, list[index] ?? null, index, visit);
    }),
  );
}

function itemsAfter(first: Json | undefined, given: Json, context: KeywordContext): Check {
  const count = Array.isArray(first) ? first.length : 0;
  return otherItems(given, context, (index) => index < count);
}

const containsLimit: Keyword = (_given, context) =>
  context.schema.contains === undefined ? refuseAsIdle(context, "contains") : undefined;

export const LIST_KEYWORDS: Record<string, Keyword> = {
  additionalItems(given, context) {
    const { items } = context.schema;
    return Array.isArray(items)
      ? itemsAfter(items, given, context)
      : refuseAsIdle(context, "a list as items");
  },
  prefixItems: firstItems,
  items(given, context) {
    if (!context.isDraft7) return itemsAfter(context.schema.prefixItems, given, context);
    return Array.isArray(given) ? firstItems(given, context) : itemsAfter([], given, context);
  },
  contains(given, context) {
    const wanted = context.forPart(given);
    const { minContains = 1, maxContains = Infinity } = context.isDraft7 ? {} : context.schema;
    const [least, most] = [
      aNumber(minContains, { keyword: "minContains" }),
      aNumber(maxContains, { keyword: "maxContains" }),
    ];
    const message = `must contain at least ${least}${most < Infinity ? ` and no more than ${most}` : ""} valid item(s)`;
    return onLists((list, visit) => {
      const { walk, place, evaluated } = visit;
      const before = walk.mismatches.length;
      let found = 0;
      for (const [key, item] of list.entries()) {
        if (Math.max(found, least) > most) break;
        if (found >= least && most === Infinity && !evaluated) break;
        if (!walk.fitsOnTrial(wanted, item, { place: { parent: place, key } })) continue;
        found++;
        evaluated?.add(key);
      }
      walk.forgetMismatchesAfter(before);
      return (found >= least && found <= most) || recordMismatch(visit, message);
    });
  },
  maxContains: containsLimit,
  minContains: containsLimit,
  uniqueItems(given, context) {
    if (!aBoolean(given, context)) return undefined;
    return onLists((list, visit) => {
      const indexes = new Map<string, number>();
      return list.every((item, index) => {
        const fingerprint = valueFingerprintOf(item, visit.walk.budget);
        const earlier = indexes.get(fingerprint);
        indexes.set(fingerprint, index);
        return (
          earlier === undefined ||
          recordMismatch(
            visit,
            `must NOT have duplicate items (items ## ${earlier} and ${index} are identical)`,
          )
        );
      });
    });
  },
  unevaluatedItems: (given, context) =>
    otherItems(given, context, (index, { evaluated }) => evaluated?.has(index) === true),
};
