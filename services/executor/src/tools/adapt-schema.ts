import {
  canonicalJson,
  isJsonObject,
  type Json,
  type JsonObject,
  parseExactly,
  pointerTokensOf,
  valueAt,
} from "@tercet/base";
import type { Tool } from "@tercet/contracts";
import { mapRefs, WorkBudget, withStandardKeywords } from "@tercet/matching";
import { findInvalidPlaceInSchema } from "./meta-schema.ts";

const COMBINATORS = ["allOf", "anyOf", "oneOf"];
const MAX_REPAIRS = 200;
const MAX_MERGE_DEPTH = 8;
const MAX_MERGE_STEPS = 2_000_000;

/**
 * Returns a version of a tool's schema that the model's API accepts, or `undefined` if the API accepts the
 * original. Throws if no such version can be made.
 */
export function adaptSchemaForModel(original: JsonObject): Tool["adapted"] {
  const types = [original.type ?? "object"].flat();
  if (!types.includes("object"))
    throw new Error(`its arguments are of type ${types.join(" or ")}, and not an object`);
  const { $schema: _dialect, ...withoutDialect } = original;
  const root = withRootBranchesCopied(withStandardKeywords(withoutDialect));
  const schema = withoutDeadRefs(
    repairSchema({
      ...flattenRoot(root, { root, budget: new WorkBudget(0, MAX_MERGE_STEPS) }, 0),
      type: "object",
    }),
  );

  const names = Object.keys(isJsonObject(schema.properties) ? schema.properties : {});
  if (names.some((name) => !/^[\w.-]{1,64}$/.test(name)))
    return { input_schema: wrapInArguments(schema), wrapped: true };
  return canonicalJson(schema) === canonicalJson(withoutDialect) ? undefined : { input_schema: schema };
}

interface MergeContext {
  root: JsonObject;
  /**
   * References can make the merged schema exponentially larger, so each character of the merged schema is
   * charged to this budget.
   */
  budget: WorkBudget;
}

/**
 * Merges the root's `$ref`, `allOf`, `anyOf` and `oneOf` into plain properties, as the API requires. The
 * result allows more than the original, so a call's arguments are still checked against the original.
 */
function flattenRoot(schema: JsonObject, mergeContext: MergeContext, depth: number): JsonObject {
  const { root, budget } = mergeContext;
  if (depth > MAX_MERGE_DEPTH) throw new Error("its schema refers to itself at the root");
  const { $ref, allOf, anyOf, oneOf, ...ownKeywords } = schema;
  if ($ref === undefined && !COMBINATORS.some((keyword) => keyword in schema)) return schema;
  budget.spendOnReading(JSON.stringify(schema));
  const branches = (branchList: Json | undefined) =>
    [branchList ?? []]
      .flat()
      .filter(isJsonObject)
      .map((branch) => {
        const flat = flattenRoot(branch, mergeContext, depth + 1);
        budget.spend(JSON.stringify(flat).length);
        return flat;
      });
  const target =
    typeof $ref === "string" && $ref.startsWith("#") ? valueAt(root, pointerTokensOf($ref)) : undefined;
  const requiredBranches = [ownKeywords, ...branches(target), ...branches(allOf)];
  const choices = [...branches(anyOf), ...branches(oneOf)];

  const schemasByProperty = new Map<string, Json[]>();
  for (const { properties } of [...requiredBranches, ...choices]) {
    for (const [name, propertySchema] of Object.entries(isJsonObject(properties) ? properties : {})) {
      const knownSchemas = schemasByProperty.get(name) ?? [];
      knownSchemas.push(propertySchema);
      schemasByProperty.set(name, knownSchemas);
    }
  }
  const requiredBy = ({ required }: JsonObject) => (Array.isArray(required) ? required : []);
  const [byFirst = [], ...byOthers] = choices.map((choice) => new Set(requiredBy(choice)));
  const byAll = [...byFirst].filter((name) => byOthers.every((required) => required.has(name)));
  const alternatives = choices.map((choice) => JSON.stringify(requiredBy(choice))).join(" or ");
  const advice = choices.length > 0 ? [`Give one of these sets of arguments: ${alternatives}.`] : [];
  return {
    ...ownKeywords,
    description: [...(ownKeywords.description ? [ownKeywords.description] : []), ...advice].join(" "),
    properties: Object.fromEntries(
      [...schemasByProperty].map(([name, [first = {}, ...others]]) => [
        name,
        others.length > 0 ? { anyOf: [first, ...others] } : first,
      ]),
    ),
    required: [...new Set([...requiredBranches.flatMap(requiredBy), ...byAll])],
  };
}

/** Removes the keywords that are invalid in the current draft of JSON Schema. */
function repairSchema(original: JsonObject): JsonObject {
  const schema = parseExactly<JsonObject>(JSON.stringify(original));
  for (let repairs = 0; repairs < MAX_REPAIRS; repairs++) {
    const flaw = findInvalidPlaceInSchema(schema);
    if (flaw === undefined) return schema;
    const path = pointerTokensOf(flaw);
    while (path.length > 1 && !isJsonObject(valueAt(schema, path.slice(0, -1)))) path.pop();
    const [parent, key] = [valueAt(schema, path.slice(0, -1)), path.at(-1)];
    if (!isJsonObject(parent) || key === undefined) break;
    // An argument with an invalid schema keeps its name, and accepts any value.
    if (path.at(-2) === "properties" && key !== "properties") parent[key] = {};
    else delete parent[key];
  }
  throw new Error("its schema is not valid JSON Schema, and could not be mended");
}

/**
 * Flattening removes the root's branches, so any reference into a branch is redirected to a copy under
 * `$defs`.
 */
function withRootBranchesCopied(schema: JsonObject): JsonObject {
  const redirected = mapRefs(schema, (ref) => ref.replace(/^#(?=\/(all|any|one)Of\/)/, "#/$$defs/root"));
  if (canonicalJson(redirected) === canonicalJson(schema)) return schema;
  const root = Object.fromEntries(Object.entries(redirected).filter(([key]) => COMBINATORS.includes(key)));
  return { ...redirected, $defs: { ...(isJsonObject(redirected.$defs) && redirected.$defs), root } };
}

function withoutDeadRefs(schema: JsonObject): JsonObject {
  const leadsSomewhere = (ref: string) =>
    /^#(\/|$)/.test(ref) && valueAt(schema, pointerTokensOf(ref)) !== undefined;
  return mapRefs(schema, (ref) => (leadsSomewhere(ref) ? ref : undefined));
}

/**
 * The API restricts only the property names at the root, so arguments with other names are moved one level
 * down.
 */
function wrapInArguments(schema: JsonObject): JsonObject {
  const innerSchema = mapRefs(schema, (ref) => ref.replace(/^#/, "#/properties/arguments"));
  return { type: "object", properties: { arguments: innerSchema }, required: ["arguments"] };
}
