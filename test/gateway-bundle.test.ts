import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inRepository } from "./support/files.ts";

test("the gateway's OpenAPI library brings no locale of zod but English into the bundle", () => {
  const sources = readdirSync(inRepository("dist"))
    .filter((name) => name.endsWith(".js.map"))
    .flatMap((name) => JSON.parse(readFileSync(inRepository(`dist/${name}`), "utf8")).sources);
  expect(sources.flatMap((source) => /zod\/v4\/locales\/(.*)/.exec(source)?.[1] ?? [])).toEqual(["en.js"]);
});
