import { withCommas } from "@tercet/base";
import * as z from "zod";

const MAX_ROWS = 100_000;
/** The executor keeps no more than this of a real tool's result. */
const MAX_MEBIBYTES = 8;
const ROW_NUMBER = "n";
const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

const RowFields = z.strictObject({
  count: z.int().min(1).max(MAX_ROWS),
  /** The number of the first row. */
  first: z.int().min(0).default(1),
  header: z.string().optional(),
  template: z.string().min(1),
  /** For each placeholder, the values that the rows take in turn. */
  values: z.record(z.string(), z.array(z.union([z.string(), z.number()])).min(1)).default({}),
  /** By a row's number, the text that stands in place of that row. */
  replace: z.record(z.string(), z.string()).default({}),
});
export type Rows = z.infer<typeof RowFields>;

/** Describes a long tool result in a few lines. The same description always gives the same text. */
export const Rows = RowFields.superRefine((rows, context) => {
  for (const [key, message] of findRowProblems(rows))
    context.addIssue({ code: "custom", path: [key], message });
});

export function textOfRows({ count, first, header, template, values, replace }: Rows): string {
  const lines = Array.from({ length: count }, (_, index) => {
    const valueNamed = (name: string) =>
      name === ROW_NUMBER ? first + index : values[name]?.[index % values[name].length];
    return replace[first + index] ?? template.replace(PLACEHOLDER, (_, name) => String(valueNamed(name)));
  });
  return [header ?? [], lines].flat().join("\n");
}

const placeholdersIn = (template: string) => [...template.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);

function* findRowProblems(rows: Rows): Generator<[key: keyof Rows, message: string]> {
  const { count, first, template, values, replace } = rows;
  const last = first + count - 1;
  const placeholders = new Set(placeholdersIn(template));
  for (const name of placeholders)
    if (name !== ROW_NUMBER && !Object.hasOwn(values, name))
      yield ["template", `has {{${name}}}, which is neither {{${ROW_NUMBER}}} nor a key of values`];
  for (const name of Object.keys(values))
    if (name === ROW_NUMBER) yield ["values", `cannot have the key ${name}, which is the row's number`];
    else if (!placeholders.has(name)) yield ["values", `has ${name}, but the template has no {{${name}}}`];
  for (const key of Object.keys(replace))
    if (!/^(0|[1-9]\d*)$/.test(key) || Number(key) < first || Number(key) > last)
      yield ["replace", `names the row ${key}, but the rows are numbered from ${first} to ${last}`];
  if (mostBytesOf(rows) > MAX_MEBIBYTES * 2 ** 20)
    yield ["count", `is too high: ${withCommas(count)} such rows could be over ${MAX_MEBIBYTES} MiB`];
}

/** Takes every row to be as long as a row can be, so that a text which is too long is never built. */
function mostBytesOf({ count, first, header = "", template, values, replace }: Rows): number {
  const bytesOf = (value: string | number) => Buffer.byteLength(String(value));
  const longestByName = new Map(
    Object.entries({ ...values, [ROW_NUMBER]: [first + count - 1] }).map(([name, list]) => [
      name,
      list.reduce<number>((longest, value) => Math.max(longest, bytesOf(value)), 0),
    ]),
  );
  const rowBytes = placeholdersIn(template).reduce(
    (total, name) => total + (longestByName.get(name) ?? 0),
    bytesOf(`${template.replace(PLACEHOLDER, "")}\n`),
  );
  return count * rowBytes + bytesOf([header, ...Object.values(replace)].join(""));
}
