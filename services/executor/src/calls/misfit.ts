import { compileSchema, type JsonObject, type Tool } from "@tercet/contracts";

/** Against the tool's own schema, since the one that a model is shown may allow more. */
export function findMisfit(args: JsonObject, { input_schema, adapted }: Tool): string | undefined {
  const tries: [JsonObject, JsonObject][] = [
    [input_schema, args],
    [{ ...input_schema, $schema: "draft-07" }, args],
    [adapted?.input_schema ?? {}, adapted?.wrapped ? { arguments: args } : args],
  ];
  for (const [schema, value] of tries) {
    try {
      return compileSchema(schema, "arguments")(value);
    } catch {
      // A schema that cannot be used under either draft, nor once mended, is left to its tool.
    }
  }
  return undefined;
}
