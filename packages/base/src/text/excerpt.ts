/** At most `length` characters and an ellipsis, never ending in half a surrogate pair. */
export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** About `length` characters from the two ends of a text, with a count of those between. A log has its outcome at its end. */
export function excerptOfEnds(text: string, length: number): string {
  const half = Math.floor(length / 2);
  if (text.length <= length + 50) return text;
  return `${text.slice(0, half)} [${text.length - 2 * half} characters left out] ${text.slice(-half)}`.toWellFormed();
}

export function quote(value: unknown): string {
  return excerpt(JSON.stringify(value), 80);
}
