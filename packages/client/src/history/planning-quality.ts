import { isEmpty, isJsonObject, isListOrObject, type Json } from "@tercet/base";
import type { Criterion } from "@tercet/contracts";
import { findValueMismatch } from "@tercet/run";

const PRINTABLE_ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));

/** None of these is empty, because a test that rejects only an empty output says no more than `output_exists`. */
const SAMPLE_OUTPUTS: Json[] = [
  "x",
  "It could not be done.",
  `${PRINTABLE_ASCII}\n\té界\n`.repeat(100),
  false,
  0,
  -1.5,
  Number.MAX_SAFE_INTEGER,
  ["x", "x", 0],
  { x: "x" },
];

/** Whether the criterion can reject, with no model, a result that has an output. */
export function canCatchWrongResult(criterion: Criterion): boolean {
  switch (criterion.type) {
    case "output_exists":
    case "custom":
      return false;
    case "tool_called":
    case "file_exists":
    case "command":
      return true;
    case "contains_text":
    case "matches_regex":
      return SAMPLE_OUTPUTS.some((sample) => findValueMismatch(criterion, sample));
    case "json_schema": {
      const rejects = (sample: Json) => findValueMismatch(criterion, sample) !== undefined;
      return SAMPLE_OUTPUTS.some(rejects) || samplesFromSchema(criterion.expected).some(rejects);
    }
  }
}

/** A schema may restrict only the fields or the values that it names, so these samples are made of its own words. */
function samplesFromSchema(schema: Json): Json[] {
  const words = [...new Set(wordsIn(schema))];
  const objects = SAMPLE_OUTPUTS.map((sample) => Object.fromEntries(words.map((word) => [word, sample])));
  return [...words, ...objects, objects].filter((sample) => !isEmpty(sample));
}

function wordsIn(value: Json): string[] {
  if (!isListOrObject(value)) return typeof value === "string" ? [value] : [];
  return [...(isJsonObject(value) ? Object.keys(value) : []), ...Object.values(value).flatMap(wordsIn)];
}
