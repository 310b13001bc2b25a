/** Sends a signal to a detached child and to every process that the child started. */
export function signalGroup({ pid }: { pid?: number }, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}
