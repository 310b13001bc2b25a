import { type JsonObject, roundedCopy } from "@tercet/base";
import { Ajv2020 } from "ajv/dist/2020.js";

let metaChecker: Ajv2020 | undefined;

/** A pointer to the first place where a schema is not valid under draft 2020-12. Here the schema is only data. */
export function findInvalidPlaceInSchema(schema: JsonObject): string | undefined {
  metaChecker ??= new Ajv2020({ strict: false, validateFormats: false });
  return metaChecker.validateSchema(roundedCopy(schema)) ? undefined : metaChecker.errors?.[0]?.instancePath;
}
