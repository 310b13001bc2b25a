/** Signals a detached child, and all that it started. */
export function signalGroup({ pid }: { pid?: number }, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}
