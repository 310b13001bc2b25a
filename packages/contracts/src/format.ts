/** The value of the `Tercet-Format` header on nearly every message, and on all that a program sends. A goal needs none. */
export const FORMAT_VERSION = 1;

/** The newest format that this version reads. Format 2 is on a journal's page whose prompt names its head. */
export const NEWEST_FORMAT_VERSION = 2;
