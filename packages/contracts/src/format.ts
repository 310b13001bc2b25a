/** The value of the `Tercet-Format` header on every message but a goal. */
export const FORMAT_VERSION = 1;
