const KEPT = /^(PATH|CI|TERM|LANG|NODE_ENV|NO_COLOR|TEST(_.*)?|VITEST.*|DOCKER_.*|TESTCONTAINERS_.*)$/;

/** An allow-list, so that no credential, exporter or bus of the developer's reaches a test. */
export function sealed(env, scratch) {
  const kept = Object.entries(env).filter(([name]) => KEPT.test(name));
  return { ...Object.fromEntries(kept), HOME: scratch, TMPDIR: scratch, TZ: "UTC" };
}
