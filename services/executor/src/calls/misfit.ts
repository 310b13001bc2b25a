import { compileToolSchema, type JsonObject, messageOf, type Tool } from "@tercet/contracts";

type Schemas = Pick<Tool, "input_schema" | "adapted">;

export function findMisfit(args: JsonObject, tool: Schemas): string | undefined {
  try {
    return compileArgumentTest(tool)(args);
  } catch (error) {
    return `its arguments could not be checked against the tool's schema: ${messageOf(error)}`;
  }
}

/** From the tool's own schema, since the one that a model is shown may allow more. */
function compileArgumentTest({ input_schema, adapted }: Schemas): (args: JsonObject) => string | undefined {
  const tries: [JsonObject, boolean?][] = [
    [input_schema],
    [{ ...input_schema, $schema: "draft-07" }],
    [adapted?.input_schema ?? {}, adapted?.wrapped],
  ];
  for (const [schema, isWrapped] of tries) {
    try {
      const test = compileToolSchema(schema);
      return (args) => test(isWrapped ? { arguments: args } : args);
    } catch {}
  }
  // A schema that cannot be used under either draft, nor once mended, is left to its tool.
  return () => undefined;
}
