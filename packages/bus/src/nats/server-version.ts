/** Older servers cannot flush each write, and their replicas drift apart when a node fails. */
export const OLDEST_SERVER = "2.10.27";

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
