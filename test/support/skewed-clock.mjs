/** Makes `Date` run ahead of the real clock by whatever `aheadMs` gives. Gives a function that undoes it. */
export function skewDate(aheadMs) {
  const Real = globalThis.Date;
  const now = () => Real.now() + aheadMs();
  globalThis.Date = new Proxy(Real, {
    construct: (target, args) => new target(...(args.length > 0 ? args : [now()])),
    get: (target, name) => (name === "now" ? now : target[name]),
  });
  return () => {
    globalThis.Date = Real;
  };
}

/** The environment of a Node process on a machine whose clock is wrong. */
export const clockAheadBy = (ms) => ({
  NODE_OPTIONS: `--import ${import.meta.url}`,
  TEST_CLOCK_AHEAD_MS: String(ms),
});

if (process.env.TEST_CLOCK_AHEAD_MS) skewDate(() => Number(process.env.TEST_CLOCK_AHEAD_MS));
