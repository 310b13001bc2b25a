export { MAX_SCHEMA_DEPTH } from "./json-schema/compile.ts";
export { withStandardKeywords } from "./json-schema/standard-keywords.ts";
export { mapRefs } from "./json-schema/subschemas.ts";
export { compileGlob, compilePin, MAX_GLOB_LENGTH } from "./patterns/globs.ts";
export { type CompiledPattern, compilePattern, PatternPool } from "./patterns/patterns.ts";
export { compileInputSchema, compileSchema, compileToolSchema, type SchemaTest } from "./schemas.ts";
export { OverLimitError, WorkBudget } from "./work-budget.ts";
