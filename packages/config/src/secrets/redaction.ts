import { ExactNumber, isJsonObject, type Json } from "@tercet/base";
import type { SecretPlace } from "@tercet/contracts";
import { isOwnCredential } from "./find-secrets.ts";
import { inCharset, type SecretForm, writtenFormsOf } from "./secret-forms.ts";
import { standsAsCredential } from "./weak-secrets.ts";

const PIECE_BYTES = 8 * 2 ** 20;
/** Longer than any literal that a pattern can hold. */
const OVERLAP_BYTES = 2 ** 16;
const LEARNED_PER_NAME = 8;

const placeholder = (name: string) => `[secret ${name}]`;

/** It has the form's charset, so that a file in UTF-16 can still be read. */
const standInOf = ({ name, charset }: SecretForm) =>
  inCharset(placeholder(name), charset === "utf8" ? "latin1" : charset);

const isSecretAt = ({ isWeak, literal, name }: SecretForm, text: string, start: number) =>
  !isWeak || standsAsCredential(text, { start, end: start + literal.length, name });

/** Hides known secrets. What a tool server says, or a file holds, passes through this before anything else sees it. */
export class Redactor {
  readonly #configured: Map<string, string>;
  /** By name, the newest last. */
  readonly #learned = new Map<string, string[]>();
  #names: string[] = [];
  #forms: SecretForm[] = [];
  #formsByLiteral = new Map<string, SecretForm>();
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
    this.#formsByLiteral = new Map(this.#forms.map((form) => [form.literal, form]));
    const longestFirst = this.#forms.toSorted((a, b) => b.literal.length - a.literal.length);
    const patterns = longestFirst.map(({ pattern }) => pattern);
    this.#pattern = patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
  }

  get hasSecrets(): boolean {
    return this.#names.length > 0;
  }

  /** Without the service's own credentials and the learned secrets, which no config names. */
  get namesInConfig(): string[] {
    return [...new Set(this.#configured.values())].filter((name) => !isOwnCredential(name));
  }

  text(text: string): string {
    return this.#textAfter("", text);
  }

  /** `context` is what stands before the text. It is not given back. */
  #textAfter(context: string, text: string): string {
    if (!this.#pattern) return text;
    const whole = context + text;
    return text.replace(this.#pattern, (literal, start: number) => {
      const form = this.#formsByLiteral.get(literal);
      return form && isSecretAt(form, whole, context.length + start) ? standInOf(form) : literal;
    });
  }

  /** Every other byte stays as it is, whatever the encoding. Bytes that hold no secret are given back themselves. */
  bytes(data: Buffer): Buffer {
    if (!this.#mayHoldSecret(data)) return data;
    const redacted = Buffer.from(this.text(data.toString("latin1")), "latin1");
    return redacted.equals(data) ? data : redacted;
  }

  /**
   * One place for each form that these bytes hold, with the secret, or the line of one, that it stands for. Each form is
   * searched for alone, since one secret may be inside another, as a password is in an address.
   */
  locate(data: Buffer): (Omit<SecretPlace, "object"> & { value: string })[] {
    if (!this.#mayHoldSecret(data)) return [];
    const text = data.toString("latin1");
    return this.#forms.flatMap((form) => {
      const { name, encoding, charset, literal, pattern } = form;
      const value = encoding === "one_line" ? literal : form.value;
      for (const { index: start } of text.matchAll(new RegExp(pattern, "g")))
        if (isSecretAt(form, text, start))
          return { name, encoding, charset, value, start, end: start + literal.length };
      return [];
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
    return this.#pattern ? this.#jsonAfter("", value) : value;
  }

  /** A field's name, or the flag before an item of a list, can show that a weak secret stands as a credential. */
  #jsonAfter(context: string, value: Json): Json {
    if (typeof value === "string") return this.#textAfter(context, value);
    if (typeof value === "number" || value instanceof ExactNumber) {
      const digits = String(value);
      const shown = this.#formsByLiteral.has(digits) ? this.#textAfter(context, digits) : digits;
      return shown === digits ? value : shown;
    }
    if (Array.isArray(value))
      return value.map((item, index) => {
        const flag = value[index - 1];
        return this.#jsonAfter(
          typeof flag === "string" && /^--?[\w-]+$/.test(flag) ? ` ${flag} ` : context,
          item,
        );
      });
    if (!isJsonObject(value)) return value;
    const contextOf = (key: string) => {
      if (key !== "value") return `${key}: `;
      return typeof value.name === "string" ? `${value.name}: ` : context;
    };
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.#jsonAfter(contextOf(key), item)]),
    );
  }
}
