import { asText, isJsonObject, isListOrObject, type Json, type JsonObject } from "./json.ts";

export function pointerTokensOf(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: Json | undefined, tokens: string[]): Json | undefined {
  return tokens.reduce<Json | undefined>((value, token) => {
    if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(token) ? value[Number(token)] : undefined;
    return isJsonObject(value) && Object.hasOwn(value, token) ? value[token] : undefined;
  }, root);
}

/** Every object that has a `$from` key, at any depth. */
export function referencesIn(value: Json): JsonObject[] {
  if (isJsonObject(value) && "$from" in value) return [value];
  return isListOrObject(value) ? Object.values(value).flatMap(referencesIn) : [];
}

export function pointersIn(value: Json): string[] {
  return referencesIn(value).map(pointerOf);
}

const pointerOf = ({ $from = null }: JsonObject) => asText($from);

/** Replaces each `{ $from }` by its value. What is put in is data, and is not searched again. */
export function fillReferences(value: Json, values: JsonObject): Json {
  if (Array.isArray(value)) return value.map((item) => fillReferences(item, values));
  if (!isJsonObject(value)) return value;
  if ("$from" in value) return valueAt(values, [pointerOf(value)]) ?? null;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillReferences(item, values)]));
}

export const pathOfArgument = (argument: string) =>
  argument.startsWith("/") ? pointerTokensOf(argument) : [argument];

export const escapePointerToken = (key: string) => key.replaceAll("~", "~0").replaceAll("/", "~1");
