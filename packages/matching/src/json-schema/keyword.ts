import { isJsonObject, type Json, type JsonObject, quote } from "@tercet/base";
import type { CompiledPattern } from "../patterns/patterns.ts";
import type { Check, CompiledSchema, Walk } from "./walk.ts";

/** What a keyword may ask of the compiler. */
export interface KeywordContext {
  keyword: string;
  /** The schema that the keyword stands in. */
  schema: JsonObject;
  isDraft7: boolean;
  /**
   * In strict mode, a keyword that would have no effect is refused, since a misspelling must not let every value pass.
   */
  isStrict: boolean;
  /** Compiles a schema for a part of the value. */
  forPart(schema: Json): CompiledSchema;
  /** Compiles a schema for the same value. */
  inPlace(schema: Json): CompiledSchema;
  referredTo(reference: string): CompiledSchema;
  /** Whether the defaults where a reference leads count even when it stands in a branch that need not hold. */
  keepsDefaults(reference: string): boolean;
  /** Where a `$dynamicRef` leads depends on the resources that the walk has entered. */
  dynamicallyReferredTo(reference: string): (walk: Walk) => CompiledSchema;
  pattern(source: string): Pick<CompiledPattern, "test">;
}

/** Makes a keyword's check from its value in the schema, if it has one of its own. Throws when the value is not valid. */
export type Keyword = (given: Json, context: KeywordContext) => Check | undefined;

const expecting =
  <Value extends Json>(what: string, holds: (given: Json) => given is Value) =>
  (given: Json, { keyword }: Pick<KeywordContext, "keyword">): Value => {
    if (holds(given)) return given;
    throw new Error(`${keyword} must be ${what}, not ${quote(given)}`);
  };

export const aNumber = expecting("a number", (given) => typeof given === "number");
export const aString = expecting("text", (given) => typeof given === "string");
export const aBoolean = expecting("true or false", (given) => typeof given === "boolean");
export const aList = expecting("a list", (given) => Array.isArray(given));
export const anObject = expecting("an object", isJsonObject);

export function refuseAsIdle({ keyword, isStrict }: KeywordContext, unless: string): undefined {
  if (isStrict) throw new Error(`${keyword} has no effect without ${unless}`);
}
