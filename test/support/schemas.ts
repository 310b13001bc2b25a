import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { inRepository } from "./files.ts";

const ajv = new Ajv2020({ allErrors: true, validateFormats: false, allowUnionTypes: true });

/** Where a value breaks a published schema, as a program in another language would find. */
export function misfitsOf(name, value) {
  if (!ajv.getSchema(name))
    ajv.addSchema(JSON.parse(readFileSync(inRepository(`schemas/${name}.json`), "utf8")), name);
  ajv.validate(name, value);
  return (ajv.errors ?? []).map(({ instancePath, keyword }) => `${instancePath} ${keyword}`);
}
