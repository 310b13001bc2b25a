import { isJsonObject, type Json, type JsonObject } from "@tercet/base";
import type { Check } from "./walk.ts";

// The drafts do not say where a default counts. Tools and blueprints are written for what Ajv does, so that is done here.

const STEPS_PER_CHARACTER = 4;

/** Fills in the properties that are left out, and the items that are missing at the end of a tuple of draft 7. */
export function fillingDefaults({ properties, items }: JsonObject): Check | undefined {
  const ofProperties = defaultsIn(isJsonObject(properties) ? properties : {});
  const ofItems = defaultsIn(Array.isArray(items) ? items : []);
  if (ofProperties.length + ofItems.length === 0) return undefined;
  return (value, { walk }) => {
    const isList = Array.isArray(value);
    if (!walk.options.fillsDefaults || !(isList || isJsonObject(value))) return true;
    return walk.all(isList ? ofItems : ofProperties, ({ key, json }) => {
      if (isList ? Number(key) !== value.length : Object.hasOwn(value, key)) return true;
      walk.budget.spend(STEPS_PER_CHARACTER * (key.length + json.length));
      // An assignment would set the prototype, if the name is `__proto__`.
      const property = { value: JSON.parse(json), enumerable: true, writable: true, configurable: true };
      return Reflect.defineProperty(value, key, property);
    });
  };
}

const defaultsIn = (schemas: JsonObject | Json[]) =>
  Object.entries(schemas).flatMap(([key, schema]) =>
    isJsonObject(schema) && schema.default !== undefined
      ? [{ key, json: JSON.stringify(schema.default) }]
      : [],
  );
