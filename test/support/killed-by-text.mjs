// Stands in for a fault that nobody has found yet: the process dies, as if out of memory, when it stores a certain text.

export const killedByStoring = (text) => ({
  NODE_OPTIONS: `--import ${import.meta.url}`,
  TEST_FATAL_TEXT: text,
});

const { TEST_FATAL_TEXT: fatal } = process.env;
if (fatal) {
  const { stringify } = JSON;
  JSON.stringify = (value, ...rest) => {
    const text = stringify(value, ...rest);
    if (Array.isArray(value?.events ?? value?.firings) && text.includes(fatal))
      process.kill(process.pid, "SIGKILL");
    return text;
  };
}
