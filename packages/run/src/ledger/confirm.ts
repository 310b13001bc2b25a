import {
  fillReferences,
  isJsonObject,
  type JsonObject,
  pointersIn,
  pointerTokensOf,
  valueAt,
} from "@tercet/base";
import type { Confirm } from "@tercet/contracts";

/** The read that would show this write, or why there is none. */
export function confirmingCall(
  { call: { tool, arguments: template = {} } }: Confirm,
  written: JsonObject,
): { tool: string; arguments: JsonObject; problem?: string } {
  const values: JsonObject = {};
  for (const pointer of pointersIn(template)) {
    const value = valueAt({ arguments: written }, pointerTokensOf(pointer));
    if (value === undefined) return { tool, arguments: {}, problem: `The write has nothing at ${pointer}.` };
    values[pointer] = value;
  }
  const args = fillReferences(template, values);
  return isJsonObject(args)
    ? { tool, arguments: args }
    : { tool, arguments: {}, problem: "Its arguments are not an object." };
}
