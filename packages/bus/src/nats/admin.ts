export * from "./accounts.ts";
export * from "./migrate.ts";
