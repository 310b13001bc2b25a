import { check, isJsonObject, JsonObject, messageOf, quote } from "@tercet/base";
import type { Choice, RequestView } from "@tercet/contracts";
import { compileToolSchema } from "@tercet/matching";

/** Why a call cannot be made with the arguments that a person gave in place of its own. */
export function findEditProblem(
  { call, input_schema = {} }: RequestView,
  choice: Choice,
  edited: JsonObject,
): string | undefined {
  if (choice !== "approve" || !call) return "Arguments can be given only when a call is approved.";
  const kept = check(JsonObject, edited, ["arguments"]);
  if (!kept.ok) return kept.problems.join("; ");
  try {
    const mismatch = compileToolSchema(input_schema)(edited);
    const unknown = findUnknownArgument(edited, call.arguments, input_schema);
    const problem = unknown === undefined ? mismatch : `it has no argument ${quote(unknown)}`;
    return (
      problem &&
      `The arguments do not fit ${call.tool}: ${problem}. Give all of them, as they are to be sent.`
    );
  } catch (error) {
    return `The schema of ${call.tool} cannot be checked (${messageOf(error)}), so approve the call as it is, or deny it.`;
  }
}

/** Most schemas let an unknown name pass, and most tools then drop it. A misspelt edit would do nothing. */
function findUnknownArgument(
  edited: JsonObject,
  original: JsonObject,
  schema: JsonObject,
): string | undefined {
  const { properties, additionalProperties, patternProperties } = schema;
  if (!isJsonObject(properties) || additionalProperties || patternProperties) return undefined;
  return Object.keys(edited).find(
    (name) => !Object.hasOwn(properties, name) && !Object.hasOwn(original, name),
  );
}
