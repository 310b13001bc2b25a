import { ExactNumber, isJsonObject, type Json } from "@tercet/base";
import type { SecretPlace } from "@tercet/contracts";
import { OWN_CREDENTIALS } from "./find-secrets.ts";
import { inCharset, type SecretForm, writtenFormsOf } from "./secret-forms.ts";

const PIECE_BYTES = 8 * 2 ** 20;
/** Longer than any literal that a pattern can hold. */
const OVERLAP_BYTES = 2 ** 16;
const LEARNED_PER_NAME = 8;

const placeholder = (name: string) => `[secret ${name}]`;

/** Hides known secrets. What a tool server says, or a file holds, passes through this before anything else sees it. */
export class Redactor {
  readonly #configured: Map<string, string>;
  /** By name, the newest last. */
  readonly #learned = new Map<string, string[]>();
  #names: string[] = [];
  #forms: SecretForm[] = [];
  /** What replaces each form. It has the form's charset, so that a file in UTF-16 can still be read. */
  #standIns = new Map<string, string>();
  #pattern: RegExp | undefined;

  /** By value, each with a name to show in its place. */
  constructor(secrets: Map<string, string>) {
    this.#configured = secrets;
    this.#compile();
  }

  /**
   * Hides a secret that was learned while running, such as an OAuth token. A token may be refreshed for months, so only
   * the newest values of each name are kept.
   */
  add(value: string, name: string): void {
    const known = this.#learned.get(name) ?? [];
    if (value === "") return;
    this.#learned.set(name, [...known.filter((one) => one !== value), value].slice(-LEARNED_PER_NAME));
    if (!known.includes(value)) this.#compile();
  }

  #compile(): void {
    const learned = [...this.#learned].flatMap(([name, values]) => values.map((one) => [one, name] as const));
    const secrets = new Map([...learned, ...this.#configured]);
    this.#names = [...new Set(secrets.values())];
    this.#forms = [...secrets].flatMap(([value, name]) => writtenFormsOf(value, name));
    this.#standIns = new Map(
      this.#forms.map(({ literal, name, charset }) => [
        literal,
        inCharset(placeholder(name), charset === "utf8" ? "latin1" : charset),
      ]),
    );
    const longestFirst = this.#forms.toSorted((a, b) => b.literal.length - a.literal.length);
    const patterns = longestFirst.map(({ pattern }) => pattern);
    this.#pattern = patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
  }

  get hasSecrets(): boolean {
    return this.#names.length > 0;
  }

  /** Without the service's own credentials and the learned secrets, which no config names. */
  get namesInConfig(): string[] {
    return [...new Set(this.#configured.values())].filter((name) => !OWN_CREDENTIALS.includes(name));
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (form) => this.#standIns.get(form) ?? "") : text;
  }

  /** Every other byte stays as it is, whatever the encoding. Bytes that hold no secret are given back themselves. */
  bytes(data: Buffer): Buffer {
    if (!this.#mayHoldSecret(data)) return data;
    return Buffer.from(this.text(data.toString("latin1")), "latin1");
  }

  /**
   * One place for each form that these bytes hold, with the secret, or the line of one, that it stands for. Each form is
   * searched for alone, since one secret may be inside another, as a password is in an address.
   */
  locate(data: Buffer): (Omit<SecretPlace, "object"> & { value: string })[] {
    if (!this.#mayHoldSecret(data)) return [];
    const text = data.toString("latin1");
    return this.#forms.flatMap(({ literal, pattern, value, ...form }) => {
      const start = text.search(pattern);
      if (start < 0) return [];
      return {
        ...form,
        value: form.encoding === "one_line" ? literal : value,
        start,
        end: start + literal.length,
      };
    });
  }

  /** In pieces that overlap, since a file may be longer than a string can be. */
  #mayHoldSecret(data: Buffer): boolean {
    for (let start = 0; this.#pattern && start < data.length; start += PIECE_BYTES)
      if (data.toString("latin1", start, start + PIECE_BYTES + OVERLAP_BYTES).search(this.#pattern) >= 0)
        return true;
    return false;
  }

  /** A model that was shown a placeholder may send it back, in place of the real value. */
  refusalOf(args: Json): { ok: false; text: string; not_made: true } | undefined {
    const text = JSON.stringify(args);
    const hidden = this.#names.map(placeholder).find((shown) => text.includes(shown));
    const why = `it would write ${hidden}, which only stands for a value that cannot be shown`;
    return hidden
      ? { ok: false, text: `The call was not made: ${why}. Leave that part as it is.`, not_made: true }
      : undefined;
  }

  json(value: Json): Json {
    if (!this.#pattern) return value;
    if (typeof value === "string") return this.text(value);
    if (typeof value === "number" || value instanceof ExactNumber)
      return this.#standIns.has(String(value)) ? this.text(String(value)) : value;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    return isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]))
      : value;
  }
}
