import { errorCodeOf } from "./errors/error-code.ts";

/** Signal 0 only asks. It fails with another code for a process that belongs to another user. */
export function probeHasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCodeOf(error) === "ESRCH";
  }
}
