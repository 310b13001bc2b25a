export * from "./data-folder.ts";
export * from "./find.ts";
export * from "./start.ts";
