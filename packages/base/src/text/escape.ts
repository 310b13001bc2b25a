// Control characters other than tab and newline, and the marks that reorder text on screen.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text from goals, models and tools, with nothing in it that a terminal would act on. Also valid in JSON. */
export function escapeControlCharacters(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, asUnicodeEscapes);
}

/** JSON in which nothing can hide, for what a person is to approve. It parses to the same value. */
export function toVisibleJson(value: unknown, spaces?: number): string {
  return escapeControlCharacters(JSON.stringify(value, null, spaces)).replace(INVISIBLE, asUnicodeEscapes);
}

function asUnicodeEscapes(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  return units.map((hex) => `\\u${hex}`).join("");
}
