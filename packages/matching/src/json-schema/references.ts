import { unescape as percentDecoded } from "node:querystring";
import {
  isEmpty,
  isJsonObject,
  isListOrObject,
  type Json,
  type JsonObject,
  pointerTokensOf,
  quote,
  valueAt,
  withCommas,
} from "@tercet/base";
import { OverLimitError } from "../work-budget.ts";

/** Every address is resolved against the `$id` around it, so a long one would be paid for many times. */
const MAX_ADDRESS_LENGTH = 500;
/** For a schema with no `$id`. Nothing is ever fetched. */
const ROOT_ADDRESS = "schema:/";

const OF_REFERENCES = new Set(["$ref", "$recursiveRef", "$recursiveAnchor", "$dynamicRef", "$dynamicAnchor"]);
const HOLD_DATA = new Set(["const", "default", "enum", "examples"]);
const HOLD_SCHEMAS_BY_NAME = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** The whole schema, or a part with an `$id` of its own. A reference that starts with `#` stays within one. */
export interface Resource {
  address: string;
  root: JsonObject;
  anchors: Map<string, JsonObject>;
}

/** Says where the references within one schema lead. */
export class References {
  readonly root: Resource;
  readonly #byAddress = new Map<string, Resource>();
  readonly #around = new Map<Json, Resource>();
  readonly #dynamicAnchors = new Map<string, JsonObject[]>();
  readonly #holdsReference = new Map<Json, boolean>();

  constructor(schema: JsonObject) {
    const outermost = { address: ROOT_ADDRESS, root: schema, anchors: new Map() };
    this.#byAddress.set(ROOT_ADDRESS, outermost);
    this.#index(schema, outermost);
    this.root = this.#around.get(schema) ?? outermost;
  }

  resourceOf(schema: Json): Resource | undefined {
    return this.#around.get(schema);
  }

  targetOf(reference: string, from: Resource): Json {
    const [address, fragment] = splitAtFragment(reference);
    const resource = address === "" ? from : this.#byAddress.get(resolved(address, from));
    const target =
      fragment === "" || fragment === "/"
        ? resource?.root
        : fragment.startsWith("/")
          ? valueAt(
              resource?.root,
              pointerTokensOf(fragment).map((token) => percentDecoded(token)),
            )
          : resource?.anchors.get(fragment);
    if (target === undefined)
      throw new Error(`the reference ${quote(reference)} leads nowhere in the schema`);
    return target;
  }

  /** At any depth. */
  holdsReference(part: Json): boolean {
    if (!isListOrObject(part)) return false;
    const holds =
      this.#holdsReference.get(part) ??
      Object.entries(part).some(([key, value]) => OF_REFERENCES.has(key) || this.holdsReference(value));
    this.#holdsReference.set(part, holds);
    return holds;
  }

  withDynamicAnchor(name: string): JsonObject[] {
    return this.#dynamicAnchors.get(name) ?? [];
  }

  #index(schema: Json, outer: Resource): void {
    if (Array.isArray(schema)) for (const item of schema) this.#index(item, outer);
    if (!isJsonObject(schema) || isEmpty(schema)) return;
    const [address, anchorOfDraft7] = splitAtFragment(typeof schema.$id === "string" ? schema.$id : "");
    const resource = address === "" ? outer : this.#addResource(resolved(address, outer), schema);
    this.#around.set(schema, resource);
    for (const name of [anchorOfDraft7, schema.$anchor, schema.$dynamicAnchor])
      if (typeof name === "string" && name !== "") resource.anchors.set(name, schema);
    if (typeof schema.$dynamicAnchor === "string") {
      const known = this.withDynamicAnchor(schema.$dynamicAnchor);
      known.push(schema);
      this.#dynamicAnchors.set(schema.$dynamicAnchor, known);
    }
    for (const [keyword, value] of Object.entries(schema)) {
      if (!isListOrObject(value) || HOLD_DATA.has(keyword)) continue;
      this.#index(HOLD_SCHEMAS_BY_NAME.has(keyword) ? Object.values(value) : value, resource);
    }
  }

  #addResource(address: string, root: JsonObject): Resource {
    const resource = { address, root, anchors: new Map() };
    // Generators repeat a part, with its `$id`, wherever it is used.
    if (!this.#byAddress.has(address)) this.#byAddress.set(address, resource);
    return resource;
  }
}

export function splitAtFragment(reference: string): [address: string, fragment: string] {
  const mark = reference.indexOf("#");
  return mark < 0 ? [reference, ""] : [reference.slice(0, mark), reference.slice(mark + 1)];
}

function resolved(address: string, base: Resource): string {
  // Nothing is relative to an address such as `urn:x`, so there it stands for itself.
  const full = URL.parse(address, base.address)?.href ?? address;
  if (full.length <= MAX_ADDRESS_LENGTH) return full;
  throw new OverLimitError(
    `the address ${quote(full)} is over the limit of ${withCommas(MAX_ADDRESS_LENGTH)} characters`,
  );
}
