const KEPT = /^(PATH|CI|TERM|LANG|NODE_ENV|NO_COLOR|TEST(_.*)?|VITEST.*|DOCKER_.*|TESTCONTAINERS_.*)$/;

/** With these, a cloud's SDK that lacks credentials does not ask the machine's metadata service for some. */
const NO_CLOUD_METADATA = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
};

/** An allow-list, so that no credential, exporter or bus of the developer's reaches a test. */
export function sealed(env, scratch) {
  const kept = Object.entries(env).filter(([name]) => KEPT.test(name));
  return { ...Object.fromEntries(kept), HOME: scratch, TMPDIR: scratch, TZ: "UTC", ...NO_CLOUD_METADATA };
}
