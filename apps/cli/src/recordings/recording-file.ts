import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  checkStoredValue,
  InputError,
  isJsonObject,
  messageOf,
  tryParseJson,
  valueOrThrow,
} from "@tercet/base";
import { decodeSavedFile } from "@tercet/config";
import { FORMAT_VERSION, Recording } from "@tercet/contracts";

/** A recording holds everything that the run saw, so only the file's owner may read it. */
export function saveRecording(recording: Recording, path: string): void {
  const text = `${JSON.stringify(recording)}\n`;
  try {
    // The mode counts only for a new file. A path such as /dev/stdout is left as it is.
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) chmodSync(path, 0o600);
    writeFileSync(path, path.endsWith(".gz") ? gzipSync(text) : text, { mode: 0o600 });
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

export function readRecording(path: string): Recording {
  const value = tryParseJson(decodeSavedFile(readMaybeGzipped(path), path));
  if (!isJsonObject(value) || typeof value.tercet_recording !== "number")
    throw new InputError(
      `${path} is not a whole recording. Make one with: tercet replay <run> --save <file>`,
    );
  if (value.tercet_recording > FORMAT_VERSION)
    throw new InputError(`${path} was saved by a later version. Upgrade Tercet.`);
  return valueOrThrow(checkStoredValue(Recording, value), path);
}

function readMaybeGzipped(path: string): Uint8Array {
  try {
    const bytes = readFileSync(path);
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}
