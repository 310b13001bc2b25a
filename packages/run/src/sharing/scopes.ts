// A scope is a path. Whatever names a scope also covers the scopes below it, so that none escapes by adding a part.

/** The first part of a scope. The runs that have no scope are one team too. */
export const teamOf = (scope = "") => scope.split("/", 1)[0] ?? "";

export function isWithinScope(scope: string | undefined, outer: string): boolean {
  return scope === outer || Boolean(scope?.startsWith(outer.endsWith("/") ? outer : `${outer}/`));
}

/** In a pattern, `*` stands for any text within one part of the path. */
export function matchesScope(scope: string | undefined, pattern: string): boolean {
  const parts = scope?.split("/") ?? [];
  return pattern
    .replace(/(?<=.)\/$/, "")
    .split("/")
    .every((wanted, index) => matchesPart(parts[index], wanted));
}

function matchesPart(part: string | undefined, pattern: string): boolean {
  const [start = "", ...middle] = pattern.split("*");
  const end = middle.pop();
  if (part === undefined || end === undefined) return part === pattern;
  if (!part.startsWith(start)) return false;

  let position = start.length;
  for (const piece of middle) {
    const found = part.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return part.slice(position).endsWith(end);
}
