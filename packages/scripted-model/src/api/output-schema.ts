type Schema = Record<string, unknown>;

const KEYWORDS = new Set(
  "type properties required additionalProperties items minItems enum const anyOf allOf $ref $defs description title default format pattern".split(
    " ",
  ),
);
const MAX_OPTIONAL = 24;
const MAX_UNIONS = 16;

const isSchema = (value: unknown): value is Schema => typeof value === "object" && value !== null;
const schemasIn = (value: unknown) => (isSchema(value) ? Object.values(value).filter(isSchema) : []);

/** Returns the reason if the API's structured output would refuse this schema. */
export function findSchemaFault(root: Schema): string | undefined {
  let optionalFields = 0;
  let unionFields = 0;

  function visit(schema: Schema, followedRefs: unknown[]): string | undefined {
    const unsupported = Object.keys(schema).find((keyword) => !KEYWORDS.has(keyword));
    if (unsupported) return `${unsupported} is not supported`;
    if (Number(schema.minItems ?? 0) > 1) return "minItems above 1 is not supported";
    if ([schema.type].flat().includes("object") && schema.additionalProperties !== false) {
      return "objects must set additionalProperties to false";
    }
    if (schema.$ref === "#" || followedRefs.includes(schema.$ref))
      return "recursive schemas are not supported";

    const properties = schemasIn(schema.properties);
    optionalFields += properties.length - (Array.isArray(schema.required) ? schema.required.length : 0);
    if (schema.anyOf || Array.isArray(schema.type)) unionFields++;
    const target = isSchema(root.$defs) ? root.$defs[String(schema.$ref).replace("#/$defs/", "")] : undefined;
    const children = [
      ...properties,
      ...schemasIn(schema.anyOf),
      ...schemasIn(schema.allOf),
      schema.items,
      target,
    ];
    const path = schema.$ref === undefined ? followedRefs : [...followedRefs, schema.$ref];
    return children
      .filter(isSchema)
      .map((child) => visit(child, path))
      .find(Boolean);
  }

  const fault =
    visit(root, []) ??
    (optionalFields > MAX_OPTIONAL ? `more than ${MAX_OPTIONAL} optional fields` : undefined) ??
    (unionFields > MAX_UNIONS ? `more than ${MAX_UNIONS} union fields` : undefined);
  return fault && `output_config.format.schema: ${fault}`;
}
