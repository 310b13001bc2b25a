import { type FileChange, inWorkspace } from "@tercet/contracts";
import picomatch from "picomatch";

/** A pin is a path, a folder or a glob. It keeps the files that are there, and lets new ones be added. */
export function breaksPins(pins: string[]): (change: FileChange) => boolean {
  const paths = pins.map(inWorkspace);
  const fitsGlob = picomatch(
    paths.flatMap((pin) => [pin, `${pin}/**`]),
    { dot: true, nonegate: true },
  );
  const isUnder = (path: string) => paths.some((pin) => pin === "." || `${path}/`.startsWith(`${pin}/`));
  return ({ path, change }) => change !== "added" && (isUnder(path) || fitsGlob(path));
}
