import {
  escapeControlCharacters,
  type Json,
  type JsonObject,
  parseStrictJson,
  toVisibleJson,
} from "@tercet/base/browser";
import { describeFieldType, type FormField, formFieldsOf } from "@tercet/run/wording";
import { parseTypedJson } from "../requests/arguments-draft.ts";

/** What each control of a form holds: its text, or the values that are ticked. */
export type FormInput = ReadonlyMap<string, string | string[]>;

const BOOLEAN_OPTIONS = [
  { value: "true", title: "Yes" },
  { value: "false", title: "No" },
];

const INPUT_TYPES = new Map<string, { type: "email" } | { type: "url" } | { type: "date" }>([
  ["email", { type: "email" }],
  ["uri", { type: "url" }],
  ["date", { type: "date" }],
]);

function inputOf(field: FormField, input: FormInput | undefined): string | string[] {
  if (field.type === "json")
    return input?.get(field.name) ?? (field.default === undefined ? "" : toVisibleJson(field.default));
  const preset = Array.isArray(field.default) ? field.default.map(String) : String(field.default ?? "");
  return input?.get(field.name) ?? preset;
}

/** A field that is left empty is left out, unless the form's default would then take its place. */
export function formValuesOf(schema: JsonObject, input: FormInput | undefined): JsonObject {
  return Object.fromEntries(
    formFieldsOf(schema).flatMap((field): [string, Json][] => {
      const held = inputOf(field, input);
      if (field.type === "some_of")
        return held.length > 0 || field.isRequired || field.default ? [[field.name, [...held]]] : [];
      if (held === "" && field.default === undefined) return [];
      if (field.type === "json")
        return held === "" ? [] : [[field.name, parseTypedJson(String(held), field.title)]];
      if (field.type === "text" || field.type === "one_of") return [[field.name, held]];
      const parsed = parseStrictJson(String(held));
      return [[field.name, parsed.ok ? parsed.value : held]];
    }),
  );
}

/** What the controls must hold to give these values. Throws if that would lose any. */
export function formInputOf(schema: JsonObject, values: Json): FormInput {
  const fields = formFieldsOf(schema);
  const input = new Map(
    fields.flatMap(({ name, type }): [string, string | string[]][] => {
      const value: Json | undefined = Object(values)[name];
      if (value === undefined) return [];
      if (type === "some_of" && Array.isArray(value)) return [[name, value.map(String)]];
      return [[name, typeof value === "string" && type !== "json" ? value : toVisibleJson(value)]];
    }),
  );
  const kept = formValuesOf(schema, input);
  const given = Object.entries(typeof values === "object" && values ? values : { "the input": values });
  const [lost] = given.find(([name, value]) => JSON.stringify(kept[name]) !== JSON.stringify(value)) ?? [];
  if (lost !== undefined)
    throw new Error(`The fields cannot hold what you wrote for ${lost}. Remove that, or keep to JSON.`);
  return input;
}

interface FormFieldsProps {
  /** The JSON Schema of an object. */
  schema: JsonObject;
  input: FormInput | undefined;
  onInput(input: FormInput): void;
}

/** A control for each property of the schema. */
export function FormFields({ schema, input, onInput }: FormFieldsProps) {
  return formFieldsOf(schema).map((field) => (
    <Field
      key={field.name}
      field={field}
      held={inputOf(field, input)}
      onInput={(held) => onInput(new Map(input).set(field.name, held))}
    />
  ));
}

interface FieldProps {
  field: FormField;
  held: string | string[];
  onInput(held: string | string[]): void;
}

function Field({ field, held, onInput }: FieldProps) {
  const { type, format = "", isRequired, description } = field;
  const title = `${escapeControlCharacters(field.title)}${isRequired ? "" : " (optional)"}`;
  const options = type === "boolean" ? BOOLEAN_OPTIONS : field.options;
  const typeHint = options.length === 0 && describeFieldType(field);
  const hint = [description, typeHint !== "text" && typeHint].filter(Boolean).join(" · ");
  const hintLine = hint && <span class="quiet hint">{escapeControlCharacters(hint)}</span>;

  if (type === "some_of") {
    const ticked = [...held];
    const toggled = (value: string) =>
      ticked.includes(value) ? ticked.filter((other) => other !== value) : [...ticked, value];
    return (
      <fieldset>
        <legend>{title}</legend>
        {hintLine}
        {options.map(({ value, title }) => (
          <label key={value} class="check">
            <input
              type="checkbox"
              checked={ticked.includes(value)}
              onChange={() => onInput(toggled(value))}
            />
            {escapeControlCharacters(title)}
          </label>
        ))}
      </fieldset>
    );
  }
  const control = {
    value: String(held),
    required: isRequired,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch below is a control
    <label>
      {title}
      {hintLine}
      {options.length > 0 ? (
        <select {...control}>
          {field.default === undefined && <option value="" />}
          {options.map(({ value, title }) => (
            <option key={value} value={value}>
              {escapeControlCharacters(title)}
            </option>
          ))}
        </select>
      ) : type === "json" || (type === "text" && !format) ? (
        <textarea
          {...control}
          class={type === "json" ? "code growing" : "growing"}
          rows={1}
          spellcheck={type === "text"}
        />
      ) : (
        <input
          {...control}
          {...(INPUT_TYPES.get(format) ?? { type: "text" as const })}
          inputMode={type === "text" ? undefined : "decimal"}
          autocomplete="off"
        />
      )}
    </label>
  );
}
