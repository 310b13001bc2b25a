import { withoutFirstWord, withoutLastWord } from "./truncate-output.ts";

/** This many bytes are kept from each end of a command's output. */
const KEPT_BYTES = 512 * 1024;

/** Keeps the beginning and the end of output that may be endless. */
export class OutputHeadAndTail {
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #bytes = 0;

  add(chunk: Buffer): void {
    const headBytesLeft = KEPT_BYTES - this.#head.length;
    if (headBytesLeft > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, headBytesLeft)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(headBytesLeft)]).subarray(-KEPT_BYTES);
    this.#bytes += chunk.length;
  }

  get text(): string {
    if (this.#bytes === this.#head.length + this.#tail.length)
      return Buffer.concat([this.#head, this.#tail]).toString();
    const [head, tail] = [withoutLastWord(this.#head.toString()), withoutFirstWord(this.#tail.toString())];
    const dropped = this.#bytes - Buffer.byteLength(head) - Buffer.byteLength(tail);
    return `${head}\n[${dropped} bytes of output were dropped here]\n${tail}`;
  }
}
