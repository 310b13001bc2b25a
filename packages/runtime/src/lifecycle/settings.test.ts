import { expect, test } from "vitest";
import { serviceSettingsFrom } from "./settings.ts";

test("a bad setting is named, and an empty one is unset", () => {
  expect(() => serviceSettingsFrom({ TERCET_CONCURRENCY: "many" })).toThrow(
    "TERCET_CONCURRENCY must be a whole number",
  );
  expect(serviceSettingsFrom({ TERCET_GRACE_MS: "" }).TERCET_GRACE_MS).toBe(25_000);
});
