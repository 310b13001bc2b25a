import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { saveRecording } from "./recording-file.ts";

test.each(["new.json", "old.json"])("only its owner may read a recording that is saved as %s", (name) => {
  const path = join(folderWith({ "old.json": "" }), name);
  saveRecording({}, path);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});
