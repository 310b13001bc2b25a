import { JsonObject } from "@tercet/base";

export const OutputSchema = JsonObject.describe(
  "A JSON Schema for the answer. The run succeeds only if its last step's output fits, and has that as its result.",
);
