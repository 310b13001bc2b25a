import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";

export const MAX_SILENCE_MS = 20_000;
export const PING = "ping";
const CHECK_EVERY_MS = 1_000;
/** Linux gives CPU time in hundredths of a second. */
const MS_PER_CPU_TICK = 10;

/**
 * A service calls this function to answer its parent's pings. The answer comes from the event loop, so a
 * service whose loop is blocked does not answer.
 */
export function answerPings(): void {
  // A failure to send is ignored, because the `disconnect` event already reports that the parent has gone.
  process.on("message", (message) => message === PING && process.send?.(PING, () => undefined));
}

/**
 * Calls `onHang` once the child has left a ping unanswered for `MAX_SILENCE_MS` of the time in which the
 * child could have run. Silence is counted in checks, and never read off a clock. When the machine sleeps,
 * this process stops too, so a whole night counts as one check.
 */
export function watchForHang(child: ChildProcess, onHang: () => void): void {
  let silentMs: number | undefined;
  let earlierCpuMs = 0;
  child.on("message", (message) => {
    if (message === PING) silentMs = undefined;
  });

  const timer = setInterval(() => {
    const { cpuMs, waitsForMachine } = readMainThreadState(child);
    const usableMs = waitsForMachine ? Math.min(cpuMs - earlierCpuMs, CHECK_EVERY_MS) : CHECK_EVERY_MS;
    earlierCpuMs = cpuMs;
    if (silentMs === undefined) {
      silentMs = 0;
      return void child.send(PING, () => undefined);
    }
    silentMs += usableMs;
    if (silentMs < MAX_SILENCE_MS) return;
    clearInterval(timer);
    onHang();
  }, CHECK_EVERY_MS).unref();
  child.once("exit", () => clearInterval(timer));
}

/**
 * A thread in state R wants a processor, and a thread in state D waits for the disk or for swap. On a busy
 * machine such a thread is slow and not hung, so only the CPU time that it gets is counted against it.
 */
function readMainThreadState({ pid }: ChildProcess): { cpuMs: number; waitsForMachine: boolean } {
  try {
    const stat = readFileSync(`/proc/${pid}/task/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, userTicks, systemTicks] = [fields[0], Number(fields[11]), Number(fields[12])];
    return {
      cpuMs: (userTicks + systemTicks) * MS_PER_CPU_TICK,
      waitsForMachine: state === "R" || state === "D",
    };
  } catch {
    // Only Linux has /proc.
    return { cpuMs: 0, waitsForMachine: false };
  }
}
