/** Put before a number's digits while they travel as a string. It is random, so that no data can hold it. */
export const NUMBER_MARK = `${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`;

type RawNumber = (digits: string) => unknown;

const standard: RawNumber | undefined = Reflect.get(JSON, "rawJSON");

/**
 * What a `toJSON` returns to have `JSON.stringify` write these digits as a number. Node 20 has the standard way
 * only behind a flag, and there it garbles a number that follows a letter beyond Latin-1.
 */
export const rawNumber: RawNumber =
  standard && JSON.stringify(["€", standard("1")]) === '["€",1]' ? standard : extendStringify();

/** The SDKs call the global `JSON.stringify`, so that is the one to extend. Other values come out as before. */
function extendStringify(): RawNumber {
  const { stringify } = JSON;
  const marked = new RegExp(`"${NUMBER_MARK}([^"]+)"`, "g");
  let [depth, marks] = [0, 0];
  JSON.stringify = (...parameters: unknown[]): string => {
    const marksBefore = marks;
    depth++;
    try {
      const text: string = Reflect.apply(stringify, JSON, parameters);
      return marks === marksBefore ? text : text?.replace(marked, "$1");
    } finally {
      depth--;
    }
  };
  return (digits) => {
    // Another serialiser is asking, which would leave the mark in.
    if (depth === 0) return digits;
    marks++;
    return NUMBER_MARK + digits;
  };
}
