import { homedir } from "node:os";
import { expect, test } from "vitest";
import { sealed } from "./support/seal.ts";

test("credentials, exporters and buses are dropped from a developer's environment", () => {
  const theirs = {
    PATH: "/bin",
    HOME: "/home/dev",
    TZ: "Asia/Tokyo",
    ANTHROPIC_API_KEY: "k",
    OTEL_TRACES_EXPORTER: "otlp",
    NATS_URL: "n",
  };
  expect(sealed(theirs, "/scratch")).toEqual({
    PATH: "/bin",
    HOME: "/scratch",
    TMPDIR: "/scratch",
    TZ: "UTC",
    AWS_EC2_METADATA_DISABLED: "true",
    METADATA_SERVER_DETECTION: "none",
    AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
  });
});

test("tests run in the sealed environment", () => {
  expect(homedir()).toContain("tercet-test-");
  expect(process.env.TZ).toBe("UTC");
  expect(Object.keys(process.env).filter((name) => /^(ANTHROPIC|OTEL|NATS|npm)_/.test(name))).toEqual([]);
});
