/** At most `length` characters and an ellipsis, never ending in half a surrogate pair. */
export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

export function quote(value: unknown): string {
  return excerpt(JSON.stringify(value), 80);
}
