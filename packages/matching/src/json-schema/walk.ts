import { ExactNumber, type Json, withCommas } from "@tercet/base";
import { OverLimitError, type WorkBudget } from "../work-budget.ts";
import type { Resource } from "./references.ts";

/** Well within Node's stack, so that the stack's size never decides a verdict. */
export const MAX_NESTED_SCHEMAS = 500;
const MAX_MISFITS = 100;
/** An error is slow to make, and slow to pass up through each schema that it leaves. */
const STEPS_TO_SKIP = { perKeyword: 100, perSchemaLeft: 75 };

/** A property's name, or an item's index. */
export type Key = string | number;

/** Where a part is within the whole value. The whole value itself has no place. */
export type Place = { parent: Place; key: Key } | undefined;

/** One schema, applied to one part of the value. */
export interface Visit {
  walk: Walk;
  place: Place;
  /** The keys that some keyword has evaluated. They are recorded only where an `unevaluated…` keyword needs them. */
  evaluated?: Set<Key>;
}

/** One keyword, ready to be applied. It passes a value of a type that it is not about. */
export type Check = (value: Json, visit: Visit) => boolean;

export interface CompiledSchema {
  checks: Check[];
  /** It has an `unevaluated…` keyword. */
  needsEvaluated: boolean;
  resource: Resource;
  /** The schemas that it applies to the same value, and not to a part. */
  inPlace: CompiledSchema[];
}

export interface Mismatch {
  place: Place;
  message: string;
  /** What the message leaves out, for a reader who does not have the schema at hand. */
  detail?: { missing?: string; stray?: string; allowed?: Json[] };
}

export interface WalkOptions {
  /** Fills in the `default` of a property or a tuple's item that is left out. It changes the value. */
  fillsDefaults?: boolean;
  /** Goes on after the first mismatch. */
  findsAll?: boolean;
  /** A keyword that cannot be applied within the limits passes, unless the steps have run out. */
  skipsUncheckable?: boolean;
}

/** One application of a schema to a value. Every schema is applied through here, and so is counted. */
export class Walk {
  readonly budget: WorkBudget;
  readonly mismatches: Mismatch[] = [];
  /** The schema resources that the walk has entered and not left, the outermost first. */
  readonly resources: Resource[] = [];
  /** The options that apply at this point of the walk. */
  options: WalkOptions;
  readonly #fillsDefaults: boolean;
  #depth = 0;

  constructor(budget: WorkBudget, options: WalkOptions) {
    this.budget = budget;
    this.options = options;
    this.#fillsDefaults = options.fillsDefaults === true;
  }

  /** Within a branch, where no default can be filled in, the order of the checks decides only how soon it fails. */
  get mayReorder(): boolean {
    return this.options === NO_OPTIONS && !this.#fillsDefaults;
  }

  fits(schema: CompiledSchema, given: Json, place: Place, evaluatedByParent?: Set<Key>): boolean {
    this.budget.spend(1 + schema.checks.length);
    if (++this.#depth > MAX_NESTED_SCHEMAS)
      throw new OverLimitError(
        `it leads through more than the limit of ${withCommas(MAX_NESTED_SCHEMAS)} schemas, one within another`,
      );
    const entersResource = this.resources.at(-1) !== schema.resource;
    if (entersResource) this.resources.push(schema.resource);

    if (given instanceof ExactNumber) this.budget.spendOnReading(given.digits);
    const value = given instanceof ExactNumber ? Number(given.digits) : given;
    const evaluated = evaluatedByParent || schema.needsEvaluated ? new Set<Key>() : undefined;
    const visit = { walk: this, place, evaluated };
    // A skipped keyword leaves `evaluated` short, so every keyword that would ask for it must be skipped too.
    const maySkip = this.options.skipsUncheckable && !evaluatedByParent;
    let fits = true;
    for (const check of schema.checks) {
      const passes = maySkip ? this.#applyOrSkip(check, value, visit) : check(value, visit);
      if (passes === "skipped" && evaluated) break;
      if (!passes) fits = false;
      if (!fits && !this.options.findsAll) break;
    }
    if (evaluated) this.budget.spend(2 + 4 * evaluated.size);
    if (fits && evaluatedByParent) for (const key of evaluated ?? []) evaluatedByParent.add(key);

    if (entersResource) this.resources.pop();
    this.#depth--;
    return fits;
  }

  #applyOrSkip(check: Check, value: Json, visit: Visit): boolean | "skipped" {
    const { options } = this;
    const [depth, resources, mismatchCount] = [this.#depth, this.resources.length, this.mismatches.length];
    try {
      return check(value, visit);
    } catch (error) {
      if (!(error instanceof OverLimitError)) throw error;
      this.budget.spend(STEPS_TO_SKIP.perKeyword + STEPS_TO_SKIP.perSchemaLeft * (this.#depth - depth));
      [this.options, this.#depth, this.resources.length] = [options, depth, resources];
      this.forgetMismatchesAfter(mismatchCount);
      return "skipped";
    }
  }

  /**
   * For a schema that need not hold, such as a branch of `anyOf`. Its defaults do not count. Nothing is skipped within
   * it, since a branch that wrongly passed could make `oneOf` or `not` fail.
   */
  fitsOnTrial(schema: CompiledSchema, value: Json, { place, evaluated }: Omit<Visit, "walk">): boolean {
    const { options } = this;
    this.options = NO_OPTIONS;
    const fits = this.fits(schema, value, place, evaluated);
    this.options = options;
    return fits;
  }

  /** For a schema whose defaults count even within a branch. */
  fitsWithDefaults(schema: CompiledSchema, value: Json, { place, evaluated }: Visit): boolean {
    const { options } = this;
    if (this.#fillsDefaults && !options.fillsDefaults) this.options = ONLY_DEFAULTS;
    const fits = this.fits(schema, value, place, evaluated);
    this.options = options;
    return fits;
  }

  /** Like `Array.every`, but it goes on after a failure when all mismatches are wanted. */
  all<Item>(items: Iterable<Item>, fits: (item: Item) => boolean): boolean {
    let allFit = true;
    for (const item of items) {
      this.budget.spend(1);
      allFit = fits(item) && allFit;
      if (!allFit && !this.options.findsAll) break;
    }
    return allFit;
  }

  keysOf(object: object): string[] {
    const keys = Object.keys(object);
    // V8 sorts the keys of a large object each time.
    this.budget.spend(keys.length * Math.max(1, Math.log2(1 + keys.length) / 2));
    return keys;
  }

  /** Drops all but the first so many mismatches, when the branches that found the others turn out not to matter. */
  forgetMismatchesAfter(count: number): void {
    while (this.mismatches.length > count) this.mismatches.pop();
  }
}

const NO_OPTIONS: WalkOptions = {};
const ONLY_DEFAULTS: WalkOptions = { fillsDefaults: true };

export function recordMismatch({ walk, place }: Visit, message: string, detail?: Mismatch["detail"]): false {
  if (walk.mismatches.length < MAX_MISFITS) walk.mismatches.push({ place, message, detail });
  return false;
}

/** Applies a schema to a property or an item, which then counts as evaluated. */
export function partFits(schema: CompiledSchema, part: Json, key: Key, visit: Visit): boolean {
  visit.evaluated?.add(key);
  return visit.walk.fits(schema, part, { parent: visit.place, key });
}

export function pathOf(place: Place): string[] {
  const path: string[] = [];
  for (let at = place; at; at = at.parent) path.push(String(at.key));
  return path.reverse();
}
