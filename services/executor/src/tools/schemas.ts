import {
  canonicalJson,
  findSchemaFlaw,
  isJsonObject,
  type Json,
  type JsonObject,
  parseExactly,
  type Tool,
  tokensOf,
  valueAt,
  WorkBudget,
} from "@tercet/contracts";

const COMBINATORS = ["allOf", "anyOf", "oneOf"];
const MAX_REPAIRS = 200;
const MAX_MERGE_DEPTH = 8;
const MAX_MERGE_STEPS = 2_000_000;

/** A schema that the model's API takes, or `undefined` if this one will do. Throws if none can be made. */
export function adapt(original: JsonObject): Tool["adapted"] {
  const types = [original.type ?? "object"].flat();
  if (!types.includes("object"))
    throw new Error(`its arguments are of type ${types.join(" or ")}, and not an object`);
  const { $schema: _dialect, ...given } = original;
  const root = withRootKept(given);
  const schema = withoutDeadRefs(
    repaired({ ...flattened(root, { root, budget: new WorkBudget(0, MAX_MERGE_STEPS) }, 0), type: "object" }),
  );

  const names = Object.keys(isJsonObject(schema.properties) ? schema.properties : {});
  if (names.some((name) => !/^[\w.-]{1,64}$/.test(name)))
    return { input_schema: wrapped(schema), wrapped: true };
  return canonicalJson(schema) === canonicalJson(given) ? undefined : { input_schema: schema };
}

interface Merging {
  root: JsonObject;
  /** References can make the merged schema exponentially larger, so each character that goes into it is a step. */
  budget: WorkBudget;
}

/** The API wants plain properties at the root. This allows more than the original, which still has the last word. */
function flattened(schema: JsonObject, merging: Merging, depth: number): JsonObject {
  const { root, budget } = merging;
  if (depth > MAX_MERGE_DEPTH) throw new Error("its schema refers to itself at the root");
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  if ($ref === undefined && !COMBINATORS.some((keyword) => keyword in schema)) return schema;
  budget.spendOnReading(JSON.stringify(schema));
  const branches = (given: Json | undefined) =>
    [given ?? []]
      .flat()
      .filter(isJsonObject)
      .map((branch) => {
        const flat = flattened(branch, merging, depth + 1);
        budget.spend(JSON.stringify(flat).length);
        return flat;
      });
  const target = typeof $ref === "string" && $ref.startsWith("#") ? valueAt(root, tokensOf($ref)) : undefined;
  const all = [own, ...branches(target), ...branches(allOf)];
  const choices = [...branches(anyOf), ...branches(oneOf)];

  const forms = new Map<string, Json[]>();
  for (const { properties } of [...all, ...choices]) {
    for (const [name, form] of Object.entries(isJsonObject(properties) ? properties : {})) {
      const known = forms.get(name) ?? [];
      known.push(form);
      forms.set(name, known);
    }
  }
  const requiredBy = ({ required }: JsonObject) => (Array.isArray(required) ? required : []);
  const [byFirst = [], ...byOthers] = choices.map((choice) => new Set(requiredBy(choice)));
  const byAll = [...byFirst].filter((name) => byOthers.every((required) => required.has(name)));
  const alternatives = choices.map((choice) => JSON.stringify(requiredBy(choice))).join(" or ");
  const advice = choices.length > 0 ? [`Give one of these sets of arguments: ${alternatives}.`] : [];
  return {
    ...own,
    description: [...(own.description ? [own.description] : []), ...advice].join(" "),
    properties: Object.fromEntries(
      [...forms].map(([name, [first = {}, ...others]]) => [
        name,
        others.length > 0 ? { anyOf: [first, ...others] } : first,
      ]),
    ),
    required: [...new Set([...all.flatMap(requiredBy), ...byAll])],
  };
}

/** Without the keywords that older drafts, or no draft, allow. */
function repaired(given: JsonObject): JsonObject {
  const schema = parseExactly<JsonObject>(JSON.stringify(given));
  for (let repairs = 0; repairs < MAX_REPAIRS; repairs++) {
    const flaw = findSchemaFlaw(schema);
    if (flaw === undefined) return schema;
    const path = tokensOf(flaw);
    while (path.length > 1 && !isJsonObject(valueAt(schema, path.slice(0, -1)))) path.pop();
    const [holder, key] = [valueAt(schema, path.slice(0, -1)), path.at(-1)];
    if (!isJsonObject(holder) || key === undefined) break;
    // An argument keeps its name, though nothing can be said of its value.
    if (path.at(-2) === "properties" && key !== "properties") holder[key] = {};
    else delete holder[key];
  }
  throw new Error("its schema is not valid JSON Schema, and could not be mended");
}

/** A reference into a branch at the root must outlive the merging of the branches, so it is pointed at a copy. */
function withRootKept(schema: JsonObject): JsonObject {
  const moved = mapRefs(schema, (ref) => ref.replace(/^#(?=\/(all|any|one)Of\/)/, "#/$$defs/root"));
  if (canonicalJson(moved) === canonicalJson(schema)) return schema;
  const root = Object.fromEntries(Object.entries(moved).filter(([key]) => COMBINATORS.includes(key)));
  return { ...moved, $defs: { ...(isJsonObject(moved.$defs) && moved.$defs), root } };
}

function withoutDeadRefs(schema: JsonObject): JsonObject {
  const leadsSomewhere = (ref: string) =>
    /^#(\/|$)/.test(ref) && valueAt(schema, tokensOf(ref)) !== undefined;
  return mapRefs(schema, (ref) => (leadsSomewhere(ref) ? ref : undefined));
}

function mapRefs(schema: JsonObject, change: (ref: string) => string | undefined): JsonObject {
  const replace = (key: string, value: unknown) =>
    key === "$ref" && typeof value === "string" ? change(value) : value;
  return parseExactly(JSON.stringify(schema, replace));
}

/** The API restricts only the names at the root, so the arguments go one level down. */
function wrapped(schema: JsonObject): JsonObject {
  const rebased = mapRefs(schema, (ref) => ref.replace(/^#/, "#/properties/arguments"));
  return { type: "object", properties: { arguments: rebased }, required: ["arguments"] };
}
