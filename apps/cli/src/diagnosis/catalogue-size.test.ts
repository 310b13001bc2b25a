import { expect, test } from "vitest";
import { findCatalogueSizeWarnings } from "./catalogue-size.ts";

test("the tools are measured as the model is sent them", () => {
  const large = { name: "shop__look", description: "x".repeat(250_000) };
  expect(findCatalogueSizeWarnings([large])).toEqual([expect.stringContaining("take 250 kB")]);
  expect(findCatalogueSizeWarnings([{ ...large, adapted: { description: "Looks" } }])).toEqual([]);
});
