import {
  canonicalJson,
  type ExecuteTask,
  hashOf,
  type JsonObject,
  pathTo,
  type ToolUse,
  valueAt,
  type WriteRules,
} from "@tercet/contracts";

/** One spelling for each argument of the identity, or `undefined` if the call has none of them. */
export function identityOf(names: string[], args: JsonObject): string[] | undefined {
  const spellings = names.toSorted().map((name) => {
    const value = valueAt(args, pathTo(name)) ?? "";
    // 17 and " 17", or a-1 and A-1, may well be one thing. Taking two things for one only costs a question.
    return (typeof value === "string" ? value : canonicalJson(value)).normalize("NFKC").trim().toLowerCase();
  });
  return spellings.some(Boolean) ? spellings : undefined;
}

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

/** An identity is claimed against every run. Without one, the arguments are claimed within the run. */
export function claimNeededFor(
  { tool, arguments: args }: ToolUse,
  { identity: names, identity_window, repeatable }: WriteRules,
  { run_id, identical_step_ids = [] }: Pick<ExecuteTask, "run_id" | "identical_step_ids">,
): NeededClaim | undefined {
  const identity = identityOf(names, args);
  if (!identity)
    return repeatable
      ? undefined
      : { hash: hashOf({ tool, args, run_id }), ignored_step_ids: identical_step_ids };
  return identity_window === "run"
    ? { hash: hashOf({ tool, identity, run_id }), ignored_step_ids: [] }
    : { hash: hashOf({ tool, identity }), window: identity_window, ignored_step_ids: [] };
}
