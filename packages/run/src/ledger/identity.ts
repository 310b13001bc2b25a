import { canonicalJson, hashOf, type JsonObject, pathOfArgument, valueAt } from "@tercet/base";
import type { ExecuteTask, ToolCall, ToolUse, WriteRules } from "@tercet/contracts";

/**
 * 17 and " 17", or a-1 and A-1, may well name the same thing. Mistaking two things for one only costs a question to a
 * person.
 */
function spellingOf(name: string, args: JsonObject): string {
  const value = valueAt(args, pathOfArgument(name)) ?? "";
  return (typeof value === "string" ? value : canonicalJson(value)).normalize("NFKC").trim().toLowerCase();
}

/** One spelling for each argument of the identity, or `undefined` if the call has none of them. */
export function identityOf(names: string[], args: JsonObject): string[] | undefined {
  const spellings = names.toSorted().map((name) => spellingOf(name, args));
  return spellings.some(Boolean) ? spellings : undefined;
}

export const missingFromIdentity = (names: string[], args: JsonObject) =>
  names.filter((name) => !spellingOf(name, args));

/** An argument that one of the calls leaves out proves nothing. */
export function compareIdentities(
  names: string[],
  a: JsonObject,
  b: JsonObject,
): "same" | "different" | "unclear" {
  const [first, second] = [identityOf(names, a), identityOf(names, b)];
  if (!first || !second) return "unclear";
  if (first.every((spelling, index) => spelling === second[index])) return "same";
  return first.some((spelling, index) => spelling && second[index] && spelling !== second[index])
    ? "different"
    : "unclear";
}

/** What a write must claim on the bus before it is sent, so that of two at the same time only one is. */
export interface NeededClaim {
  hash: string;
  /** How long it holds against other runs, if not for as long as its run is kept. */
  window?: string;
  /** The steps whose claims do not stand in its way. */
  ignored_step_ids: string[];
}

/** A call as it is now to be made, and as it was asked for if a person has edited it. */
export type ProposedCall = ToolUse & Pick<ToolCall, "edited_from">;

/** An identity is claimed against every run. Without one, the arguments are claimed within the run, as edited and as asked for. */
export function claimsNeededFor(
  { tool, arguments: args, edited_from }: ProposedCall,
  { identity: names, identity_window, repeatable }: WriteRules,
  { run_id, identical_step_ids = [] }: Pick<ExecuteTask, "run_id" | "identical_step_ids">,
): NeededClaim[] {
  const identity = identityOf(names, args);
  if (identity && identity_window === "run")
    return [{ hash: hashOf({ tool, identity, run_id }), ignored_step_ids: [] }];
  if (identity) return [{ hash: hashOf({ tool, identity }), window: identity_window, ignored_step_ids: [] }];
  const forms = repeatable ? [] : [args, ...(edited_from ? [edited_from] : [])];
  return forms.map((form) => ({
    hash: hashOf({ tool, form, run_id }),
    ignored_step_ids: identical_step_ids,
  }));
}
