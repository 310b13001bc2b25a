import type * as z from "zod";

/** How every published schema is generated. */
export function jsonSchemaOptions({
  isMessage,
}: {
  isMessage: boolean;
}): Pick<z.core.ToJSONSchemaParams, "io" | "unrepresentable" | "override"> {
  return {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      // A reader ignores the fields that a later version adds.
      if (isMessage && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      // The format says the same, without a pattern of 300 characters.
      if (jsonSchema.format?.startsWith("date")) delete jsonSchema.pattern;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  };
}
