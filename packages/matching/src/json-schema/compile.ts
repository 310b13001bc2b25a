import {
  isEmpty,
  isJsonObject,
  isNestedBeyond,
  type Json,
  type JsonObject,
  quote,
  roundedCopy,
  withCommas,
} from "@tercet/base";
import { OverLimitError } from "../work-budget.ts";
import { fillingDefaults } from "./defaults.ts";
import { FORMAT_KEYWORDS } from "./formats.ts";
import type { Keyword, KeywordContext } from "./keyword.ts";
import { LIST_KEYWORDS } from "./list-keywords.ts";
import { LOGIC_KEYWORDS, REFERENCE_KEYWORDS } from "./logic-keywords.ts";
import { OBJECT_KEYWORDS } from "./object-keywords.ts";
import { References, type Resource, splitAtFragment } from "./references.ts";
import { EQUALITY_KEYWORDS, LIMIT_KEYWORDS, TYPE_KEYWORDS } from "./value-keywords.ts";
import { type Check, type CompiledSchema, MAX_NESTED_SCHEMAS, recordMismatch, type Walk } from "./walk.ts";

// The work of a validator that generates code, as Ajv does, cannot be counted: a schema of a few kB can make it
// compile for minutes, or run for ever. This validator makes one closure for each keyword, and counts each time that
// it applies one.

export const MAX_SCHEMA_DEPTH = 200;
const MAX_SCHEMAS_FOR_ONE_VALUE = 100_000;

const FOR_ANY_TYPE = { ...TYPE_KEYWORDS, ...REFERENCE_KEYWORDS, ...EQUALITY_KEYWORDS, ...LOGIC_KEYWORDS };

/**
 * The keywords, in the order in which they are applied. The `unevaluated…` keywords depend on the others, so they come
 * last for their type.
 */
const KEYWORDS = new Map(
  Object.entries<Keyword>({
    ...FOR_ANY_TYPE,
    ...LIMIT_KEYWORDS,
    ...FORMAT_KEYWORDS,
    ...LIST_KEYWORDS,
    ...OBJECT_KEYWORDS,
  }).map(([name, compile], order) => [name, { name, compile, order }]),
);

const words = (text: string) => new Set(text.split(/\s+/));

const WITHOUT_CHECKS =
  words(`$schema $id $anchor $dynamicAnchor $recursiveAnchor $defs definitions $vocabulary $comment
  title description default examples deprecated readOnly writeOnly contentMediaType contentEncoding contentSchema`);
const NOT_IN_DRAFT_7 = words(`$dynamicRef $recursiveRef prefixItems minContains maxContains unevaluatedItems
  dependentRequired dependentSchemas unevaluatedProperties`);
const NOT_IN_DRAFT_2020 = words("additionalItems");

export type CompileOptions = Pick<KeywordContext, "isStrict" | "pattern">;

/** Takes time and memory in proportion to the schema's text. Throws when the schema is not valid, or is over a limit. */
export function compile(schema: JsonObject, options: CompileOptions): CompiledSchema {
  if (isNestedBeyond(schema, MAX_SCHEMA_DEPTH))
    throw new OverLimitError(`the schema is nested beyond the limit of ${MAX_SCHEMA_DEPTH}`);
  return new Compiler(roundedCopy(schema), options).compileAll();
}

const fitsNothing: Check = (_value, visit) => recordMismatch(visit, "boolean schema is false");

class Compiler {
  readonly #options: CompileOptions;
  readonly #isDraft7: boolean;
  readonly #references: References;
  /** Each part is compiled once, however many references lead to it. */
  readonly #compiled = new Map<Json, CompiledSchema>();
  readonly #dynamicAnchorsInUse = new Set<string>();

  constructor(schema: JsonObject, options: CompileOptions) {
    this.#options = options;
    this.#isDraft7 = typeof schema.$schema === "string" && schema.$schema.includes("draft-07");
    this.#references = new References(schema);
  }

  compileAll(): CompiledSchema {
    const root = this.#enlist(this.#references.root.root, this.#references.root);
    // The map grows while it is read, so a long chain of references needs no stack.
    for (const [schema, compiled] of this.#compiled)
      if (isJsonObject(schema)) this.#addChecks(schema, compiled);
    // A tool's schema is not refused for a part that a call may never reach. The walk has limits of its own.
    if (!this.#options.isStrict) return root;
    const counts = new Map<CompiledSchema, number>();
    for (const compiled of this.#compiled.values()) countInPlace(compiled, counts, 0);
    return root;
  }

  #enlist(given: Json, around: Resource): CompiledSchema {
    const schema = isJsonObject(given) && !this.#compiled.has(given) && isEmpty(given) ? true : given;
    if (typeof schema !== "boolean" && !isJsonObject(schema))
      throw new Error(`${quote(schema)} stands where a schema must`);
    const compiled = this.#compiled.get(schema) ?? {
      checks: schema === false ? [fitsNothing] : [],
      needsEvaluated: false,
      resource: this.#references.resourceOf(schema) ?? around,
      inPlace: [],
    };
    this.#compiled.set(schema, compiled);
    return compiled;
  }

  #addChecks(schema: JsonObject, compiled: CompiledSchema): void {
    if (schema.$async) throw new Error("$async is not supported");
    const keywords = Object.keys(schema).flatMap((name) => {
      const isOfOtherDraft = (this.#isDraft7 ? NOT_IN_DRAFT_7 : NOT_IN_DRAFT_2020).has(name);
      const keyword = isOfOtherDraft ? undefined : KEYWORDS.get(name);
      if (!keyword && this.#options.isStrict && !WITHOUT_CHECKS.has(name))
        throw new Error(`unknown keyword: ${quote(name)}`);
      return keyword ?? [];
    });
    const context = this.#contextFor(schema, compiled);
    const checks = keywords
      .sort((first, second) => first.order - second.order)
      .map(({ name, compile }) => compile(schema[name] ?? null, { ...context, keyword: name }));
    // Defaults are filled in for the keywords about lists and objects, and not yet for `oneOf` and its like.
    checks.splice(keywords.filter(({ name }) => name in FOR_ANY_TYPE).length, 0, fillingDefaults(schema));
    compiled.checks = checks.filter((check) => check !== undefined);
    compiled.needsEvaluated = keywords.some(({ name }) => name.startsWith("unevaluated"));
  }

  #contextFor(schema: JsonObject, compiled: CompiledSchema): Omit<KeywordContext, "keyword"> {
    const { resource } = compiled;
    const forPart = (part: Json) => this.#enlist(part, resource);
    const inPlace = (other: Json) => {
      const enlisted = forPart(other);
      compiled.inPlace.push(enlisted);
      return enlisted;
    };
    return {
      isStrict: this.#options.isStrict,
      pattern: this.#options.pattern,
      isDraft7: this.#isDraft7,
      schema,
      forPart,
      inPlace,
      referredTo: (reference) => inPlace(this.#references.targetOf(reference, resource)),
      keepsDefaults: (reference) => this.#keepsDefaults(this.#references.targetOf(reference, resource)),
      dynamicallyReferredTo: (reference) => this.#dynamicTarget(reference, resource),
    };
  }

  /**
   * Ajv inlines a referenced schema that has no references of its own, so its defaults follow the rules of the branch
   * that refers to it. Ajv applies any other referenced schema separately, with its defaults.
   */
  #keepsDefaults(target: Json): boolean {
    if (!isJsonObject(target) || !this.#references.holdsReference(target)) return false;
    if (target.$ref === undefined || target === this.#references.root.root) return true;
    // If the target holds nothing but a reference, the schema that it refers to decides.
    return [...KEYWORDS.keys()].some((name) => name !== "$ref" && name in target);
  }

  #dynamicTarget(reference: string, from: Resource): (walk: Walk) => CompiledSchema {
    const [, name] = splitAtFragment(reference);
    const target = this.#references.targetOf(reference, from);
    const nearest = this.#enlist(target, from);
    if (!isJsonObject(target) || target.$dynamicAnchor !== name) return () => nearest;
    if (!this.#dynamicAnchorsInUse.has(name))
      for (const candidate of this.#references.withDynamicAnchor(name)) this.#enlist(candidate, from);
    this.#dynamicAnchorsInUse.add(name);
    return ({ budget, resources }) => {
      for (const { anchors } of resources) {
        budget.spendOnReading(name);
        const anchored = anchors.get(name);
        if (anchored?.$dynamicAnchor === name) return this.#enlist(anchored, from);
      }
      return nearest;
    };
  }
}

const BEING_COUNTED = 0;

/**
 * Counts the schemas that one value may be checked against. References can double that number at each level, or never
 * end.
 */
function countInPlace(schema: CompiledSchema, counts: Map<CompiledSchema, number>, depth: number): number {
  const known = counts.get(schema);
  if (known === BEING_COUNTED)
    throw new OverLimitError("the schema's references go round in a circle without entering the value");
  if (known !== undefined) return known;
  if (depth >= MAX_NESTED_SCHEMAS)
    throw new OverLimitError(
      `the schema has a chain of references beyond the limit of ${MAX_NESTED_SCHEMAS}`,
    );
  counts.set(schema, BEING_COUNTED);
  let count = 1;
  for (const other of schema.inPlace) count += countInPlace(other, counts, depth + 1);
  if (count > MAX_SCHEMAS_FOR_ONE_VALUE)
    throw new OverLimitError(
      `with its references written out, the schema holds one value against more than the limit of ${withCommas(MAX_SCHEMAS_FOR_ONE_VALUE)} schemas`,
    );
  counts.set(schema, count);
  return count;
}
