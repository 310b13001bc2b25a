import { type JsonObject, messageOf } from "@tercet/base";
import type { Tool } from "@tercet/contracts";
import { compileToolSchema } from "@tercet/matching";

type ToolSchemas = Pick<Tool, "input_schema" | "adapted">;

export function findArgumentProblem(args: JsonObject, tool: ToolSchemas): string | undefined {
  try {
    return compileArgumentTest(tool)(args);
  } catch (error) {
    return `its arguments could not be checked against the tool's schema: ${messageOf(error)}`;
  }
}

/** Prefers the tool's own schema, because the adapted schema that the model is shown may allow more. */
function compileArgumentTest({
  input_schema,
  adapted,
}: ToolSchemas): (args: JsonObject) => string | undefined {
  const candidates: [JsonObject, boolean?][] = [
    [input_schema],
    [{ ...input_schema, $schema: "draft-07" }],
    [adapted?.input_schema ?? {}, adapted?.wrapped],
  ];
  for (const [schema, isWrapped] of candidates) {
    try {
      const test = compileToolSchema(schema);
      return (args) => test(isWrapped ? { arguments: args } : args);
    } catch {}
  }
  // The schema is unusable under either draft and in its adapted form, so the tool must check its own
  // arguments.
  return () => undefined;
}
