import { type Checked, check, ExactNumber, excerpt, type Json, JsonObject, quote } from "@tercet/base";
import type { Choice, Request } from "@tercet/contracts";
import { compileToolSchema } from "@tercet/matching";
import { describeFieldType, type FormField, formFieldsOf } from "@tercet/run";
import * as z from "zod";

const MAX_VALUES_LENGTH = 64_000;
const TYPE_EXCERPT = 500;

const FORMATS = new Map<string | undefined, z.ZodType>([
  ["email", z.email({ pattern: z.regexes.html5Email })],
  ["uri", z.url()],
  ["date", z.iso.date()],
  ["date-time", z.iso.datetime({ offset: true })],
]);

/** The values that an answer gives to a server's form, with the form's defaults filled in, or all that is wrong. */
export function checkFormValues(
  { elicitation }: Request,
  choice: Choice,
  given: JsonObject | undefined,
): Checked<JsonObject | undefined> {
  const refuse = (problem: string) => ({ ok: false as const, problems: [problem] });
  if (elicitation?.mode !== "form" || choice !== "accept")
    return given
      ? refuse("values can be given only when a form is accepted")
      : { ok: true, value: undefined };
  const kept = check(JsonObject, given ?? {}, ["values"]);
  if (!kept.ok) return kept;
  if (JSON.stringify(kept.value).length > MAX_VALUES_LENGTH)
    return refuse(`the values may have at most ${MAX_VALUES_LENGTH} characters as JSON`);

  const fields = formFieldsOf(elicitation.schema);
  const values = new Map<string, Json>([
    ...fields.flatMap((field) => (field.default === undefined ? [] : [[field.name, field.default] as const])),
    ...Object.entries(kept.value),
  ]);
  const unknownName = [...values.keys()].find((name) => !fields.some((field) => field.name === name));
  const problems = [
    ...(unknownName === undefined ? [] : [`the form has no field ${quote(unknownName)}`]),
    ...fields.flatMap((field) => findFieldProblem(field, values.get(field.name)) ?? []),
  ];
  return problems.length > 0 ? { ok: false, problems } : { ok: true, value: Object.fromEntries(values) };
}

function findFieldProblem(field: FormField, value: Json | undefined): string | undefined {
  const name = quote(field.name);
  if (value === undefined) return field.isRequired ? `${name} is required` : undefined;
  if (value instanceof ExactNumber) return `${name} has more digits than can be sent to the server`;
  const fits =
    compileToolSchema(field.schema)(value) === undefined &&
    (FORMATS.get(field.format)?.safeParse(value).success ?? true);
  return fits ? undefined : `${name} must be ${excerpt(describeFieldType(field), TYPE_EXCERPT)}`;
}
