export { confirmingCall } from "./ledger/confirm.ts";
export { decideWrite, type Question, type WriteDecision } from "./ledger/decide-write.ts";
export { describeQuestion, writesToShow } from "./ledger/describe-question.ts";
export { claimsNeededFor, identityOf, type NeededClaim, type ProposedCall } from "./ledger/identity.ts";
export { isInDoubt, replyOf, writeOf, writesIn } from "./ledger/journal-writes.ts";
export type { KnownWrite } from "./ledger/known-writes.ts";
export { distinctWrites, ledgerFor, writesOf } from "./ledger/run-writes.ts";
export { findValueMisfit } from "./value-tests.ts";
