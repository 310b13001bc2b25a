// What only an operator's commands need: making keys, and creating or updating streams.

export { accountsFor, type KeyHolder, newSeed, publicKeyOf } from "./accounts.ts";
export { type Migration, migrate } from "./migrate.ts";
export type { Identity } from "./rights.ts";
export { triggersWithRightsIn } from "./rights.ts";
export type { TriggerConsumer } from "./user-stream.ts";
