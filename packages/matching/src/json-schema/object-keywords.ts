import { asText, excerpt, isJsonObject, type Json, type JsonObject } from "@tercet/base";
import { aList, anObject, type Keyword, type KeywordContext } from "./keyword.ts";
import { type Check, partFits, recordMismatch, type Visit } from "./walk.ts";

const NAME_EXCERPT = 200;

const onObjects =
  (check: (object: JsonObject, visit: Visit) => boolean): Check =>
  (value, visit) =>
    !isJsonObject(value) || check(value, visit);

function requiring(names: Json[], describe: (name: string) => string): Check {
  const wanted = names.map(asText).map((missing) => ({
    message: describe(excerpt(missing, NAME_EXCERPT)),
    detail: { missing },
  }));
  return onObjects((object, visit) =>
    visit.walk.all(
      wanted,
      ({ message, detail }) =>
        Object.hasOwn(object, detail.missing) || recordMismatch(visit, message, detail),
    ),
  );
}

/** Checks against one schema all the properties that no other keyword has evaluated. */
function otherProperties(
  given: Json,
  context: KeywordContext,
  isTaken: (key: string, visit: Visit) => boolean,
) {
  const schema = context.forPart(given);
  const message = `must NOT have ${context.keyword.replace("Properties", "")} properties`;
  return onObjects((object, visit) =>
    visit.walk.all(visit.walk.keysOf(object), (key) => {
      if (isTaken(key, visit)) return true;
      if (given === false) return recordMismatch(visit, message, { stray: key });
      return partFits(schema, object[key] ?? null, key, visit);
    }),
  );
}

/** A keyword such as `dependentRequired`, which says what else must be true when a given property is present. */
const dependent =
  (compile: (name: string, given: Json, context: KeywordContext) => Check): Keyword =>
  (given, context) => {
    // Lists of names come first, so that no default of a schema beside them counts as given.
    const entries = Object.entries(anObject(given, context)).sort(
      ([, first], [, second]) => Number(Array.isArray(second)) - Number(Array.isArray(first)),
    );
    const checks = entries.map(([name, needs]) => ({
      name,
      check: compile(name, needs, context),
    }));
    return onObjects((object, visit) =>
      visit.walk.all(checks, ({ name, check }) => !Object.hasOwn(object, name) || check(object, visit)),
    );
  };

function neededNames(name: string, given: Json, context: KeywordContext): Check {
  const condition = `when property ${excerpt(name, NAME_EXCERPT)} is present`;
  return requiring(aList(given, context), (missing) => `must have property ${missing} ${condition}`);
}

function neededSchema(_name: string, given: Json, context: KeywordContext): Check {
  const schema = context.inPlace(given);
  return (value, { walk, place, evaluated }) => walk.fits(schema, value, place, evaluated);
}

export const OBJECT_KEYWORDS: Record<string, Keyword> = {
  required: (given, context) =>
    requiring(aList(given, context), (missing) => `must have required property '${missing}'`),
  propertyNames(given, context) {
    const schema = context.forPart(given);
    return onObjects((object, visit) => {
      const { walk, place } = visit;
      return walk.all(
        walk.keysOf(object),
        (key) => walk.fits(schema, key, place) || recordMismatch(visit, "property name must be valid"),
      );
    });
  },
  additionalProperties(given, context) {
    const namesIn = (listed: Json | undefined) => Object.keys(isJsonObject(listed) ? listed : {});
    const names = new Set(namesIn(context.schema.properties));
    const patterns = namesIn(context.schema.patternProperties).map(context.pattern);
    return otherProperties(
      given,
      context,
      (key, { walk }) => names.has(key) || patterns.some((pattern) => pattern.test(key, walk.budget)),
    );
  },
  dependencies: dependent((name, given, context) =>
    (Array.isArray(given) ? neededNames : neededSchema)(name, given, context),
  ),
  properties(given, context) {
    const named = Object.entries(anObject(given, context)).map(([name, schema]) => ({
      name,
      schema: context.forPart(schema),
      isTag: isJsonObject(schema) && (schema.const !== undefined || schema.enum !== undefined),
    }));
    // Checking a tag, such as a `const`, first rules out the wrong branch of a recursive union before that branch is
    // walked to the bottom.
    const tagsFirst = named.toSorted((first, second) => Number(second.isTag) - Number(first.isTag));
    return onObjects((object, visit) =>
      visit.walk.all(
        visit.walk.mayReorder ? tagsFirst : named,
        ({ name, schema }) =>
          !Object.hasOwn(object, name) || partFits(schema, object[name] ?? null, name, visit),
      ),
    );
  },
  patternProperties(given, context) {
    const patterned = Object.entries(anObject(given, context)).map(([source, schema]) => ({
      pattern: context.pattern(source),
      schema: context.forPart(schema),
    }));
    return onObjects((object, visit) => {
      const { walk } = visit;
      const keys = walk.keysOf(object);
      return walk.all(patterned, ({ pattern, schema }) =>
        walk.all(
          keys,
          (key) => !pattern.test(key, walk.budget) || partFits(schema, object[key] ?? null, key, visit),
        ),
      );
    });
  },
  dependentRequired: dependent(neededNames),
  dependentSchemas: dependent(neededSchema),
  unevaluatedProperties: (given, context) =>
    otherProperties(given, context, (key, { evaluated }) => evaluated?.has(key) === true),
};
