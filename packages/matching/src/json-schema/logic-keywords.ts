import { aList, aString, type Keyword, refuseAsIdle } from "./keyword.ts";
import { recordMismatch } from "./walk.ts";

const reference: Keyword = (given, context) => {
  const address = aString(given, context);
  const target = context.referredTo(address);
  if (context.keepsDefaults(address))
    return (value, visit) => visit.walk.fitsWithDefaults(target, value, visit);
  return (value, { walk, place, evaluated }) => walk.fits(target, value, place, evaluated);
};

export const REFERENCE_KEYWORDS: Record<string, Keyword> = {
  $ref: reference,
  $recursiveRef: reference,
  $dynamicRef(given, context) {
    const targetIn = context.dynamicallyReferredTo(aString(given, context));
    return (value, visit) => visit.walk.fitsWithDefaults(targetIn(visit.walk), value, visit);
  },
};

const branchOfIf: Keyword = (_given, context) =>
  context.schema.if === undefined ? refuseAsIdle(context, "if") : undefined;

/** The keywords that apply other schemas to the same value. */
export const LOGIC_KEYWORDS: Record<string, Keyword> = {
  not(given, context) {
    const forbidden = context.inPlace(given);
    return (value, visit) => {
      const { walk, place } = visit;
      const before = walk.mismatches.length;
      const fits = walk.fitsOnTrial(forbidden, value, { place });
      walk.forgetMismatchesAfter(before);
      return !fits || recordMismatch(visit, "must NOT be valid");
    };
  },
  anyOf(given, context) {
    const branches = aList(given, context).map(context.inPlace);
    return (value, visit) => {
      const { walk, evaluated } = visit;
      const before = walk.mismatches.length;
      let fits = false;
      for (const branch of branches) {
        fits = walk.fitsOnTrial(branch, value, visit) || fits;
        // Every branch that fits adds to what is evaluated.
        if (fits && !evaluated) break;
      }
      if (fits) walk.forgetMismatchesAfter(before);
      return fits || recordMismatch(visit, "must match a schema in anyOf");
    };
  },
  oneOf(given, context) {
    const branches = aList(given, context).map(context.inPlace);
    return (value, visit) => {
      const { walk } = visit;
      const before = walk.mismatches.length;
      let fitting = 0;
      for (const branch of branches) if (walk.fitsOnTrial(branch, value, visit) && ++fitting > 1) break;
      if (fitting > 0) walk.forgetMismatchesAfter(before);
      return fitting === 1 || recordMismatch(visit, "must match exactly one schema in oneOf");
    };
  },
  allOf(given, context) {
    const parts = aList(given, context).map(context.inPlace);
    return (value, { walk, place, evaluated }) =>
      walk.all(parts, (part) => walk.fits(part, value, place, evaluated));
  },
  if(given, context) {
    const { schema } = context;
    if (schema.then === undefined && schema.else === undefined) refuseAsIdle(context, "then or else");
    const condition = context.inPlace(given);
    const [ifItFits, ifNot] = [context.inPlace(schema.then ?? true), context.inPlace(schema.else ?? true)];
    return (value, visit) => {
      const { walk, place, evaluated } = visit;
      const before = walk.mismatches.length;
      const holds = walk.fitsOnTrial(condition, value, visit);
      walk.forgetMismatchesAfter(before);
      return (
        walk.fits(holds ? ifItFits : ifNot, value, place, evaluated) ||
        recordMismatch(visit, holds ? 'must match "then" schema' : 'must match "else" schema')
      );
    };
  },
  // biome-ignore lint/suspicious/noThenProperty: it is the keyword's name, and this table is never awaited.
  then: branchOfIf,
  else: branchOfIf,
};
