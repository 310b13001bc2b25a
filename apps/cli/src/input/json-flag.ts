import { type Json, parseStrictJson, valueOrThrow } from "@tercet/base";

const JSON_EXAMPLES = {
  input: '{"customer": "c-17"}',
  output: '{"type": "object"}',
  data: '{"status": "delivered"}',
};

export function parseJsonFlag(text: string, flag: keyof typeof JSON_EXAMPLES): Json {
  const describeSyntaxError = () => `it is not JSON; write it as: --${flag} '${JSON_EXAMPLES[flag]}'`;
  return valueOrThrow(parseStrictJson(text, describeSyntaxError), `--${flag}`);
}
