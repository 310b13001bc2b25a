/** For a file or a folder that may be missing or belong to someone else, and then counts as absent. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
