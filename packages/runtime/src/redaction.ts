import { ExactNumber, isJsonObject, type Json } from "@tercet/contracts";

/** A line of a secret that has several, such as a private key, is a secret too. */
const SHORTEST_LINE = 24;
/** Anything shorter may be part of an ordinary word or number. */
const SHORTEST_ANYWHERE = 12;

const placeholder = (name: string | undefined) => `[secret ${name}]`;

/** Hides known secrets. What a tool server says, or a file holds, passes through this before anything else sees it. */
export class Redactor {
  readonly #names = new Map<string, string>();
  readonly #pattern: RegExp | undefined;

  constructor(secrets: Map<string, string>) {
    for (const [value, name] of secrets) for (const form of formsOf(value)) this.#names.set(form, name);
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    const literals = longestFirst.map(patternOf);
    this.#pattern = literals.length > 0 ? new RegExp(literals.join("|"), "g") : undefined;
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (form) => placeholder(this.#names.get(form))) : text;
  }

  /** Every other byte stays as it is, whatever the encoding. */
  bytes(data: Buffer): Buffer {
    return Buffer.from(this.text(data.toString("latin1")), "latin1");
  }

  /** Each form of each secret, as it is searched for. */
  get forms(): string[] {
    return [...this.#names.keys()];
  }

  /** One place for each form that these bytes hold. */
  locate(data: Buffer): { form: string; name: string; start: number; end: number }[] {
    const matches = this.#pattern ? [...data.toString("latin1").matchAll(this.#pattern)] : [];
    return [...new Map(matches.map(({ 0: form, index }) => [form, index]))].map(([form, start]) => ({
      form,
      name: this.#names.get(form) ?? "",
      start,
      end: start + form.length,
    }));
  }

  /** A model that was shown a placeholder may send it back, in place of the real value. */
  refusalOf(args: Json): { ok: false; text: string; not_made: true } | undefined {
    const text = JSON.stringify(args);
    const hidden = [...this.#names.values()].map(placeholder).find((shown) => text.includes(shown));
    const why = `it would write ${hidden}, which only stands for a value that cannot be shown`;
    return hidden
      ? { ok: false, text: `The call was not made: ${why}. Leave that part as it is.`, not_made: true }
      : undefined;
  }

  json(value: Json): Json {
    if (!this.#pattern) return value;
    if (typeof value === "string") return this.text(value);
    if (typeof value === "number" || value instanceof ExactNumber)
      return this.#names.has(String(value)) ? this.text(String(value)) : value;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    return isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]))
      : value;
  }
}

function patternOf(form: string): string {
  const literal = form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // The end of an escape, such as \n or %3D, is no part of a word.
  return form.length >= SHORTEST_ANYWHERE ? literal : String.raw`(?<!(?<!\\|%\w)\w)${literal}(?!\w)`;
}

/** As it is, and as tools commonly echo it: in JSON, in JSON within JSON, in a URL, or in base64. */
function formsOf(value: string): string[] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  return [
    value,
    // As `bytes` and `locate` read it.
    Buffer.from(value).toString("latin1"),
    escaped(value),
    escaped(escaped(value)),
    encodeURIComponent(value.toWellFormed()),
    Buffer.from(value).toString("base64").replace(/=+$/, ""),
    ...value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE),
  ];
}
