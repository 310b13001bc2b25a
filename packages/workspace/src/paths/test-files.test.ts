import { expect, test } from "vitest";
import { decidesHowTestsRun, isTestFile } from "./test-files.ts";

const KINDS = {
  test: [
    ...["TestCart.java", "Tests/Cart.swift", "a.cy.ts", "features/pay.feature", "src/__fixtures__/a.json"],
    ...[
      "test/a.js",
      "src/a.test.ts",
      "src/a.spec.tsx",
      "test.js",
      "src/__tests__/a.js",
      "a/__snapshots__/b.snap",
    ],
    ...[
      "test_a.py",
      "shop/tests.py",
      "a_test.go",
      "tests/data/a.json",
      "src/test/java/A.java",
      "lib/CartTest.java",
    ],
  ],
  setup: [
    ...["pytest/__main__.py", ".env.test", ".venv/bin/npm", "node_modules/.bin/jest"],
    ...[
      "package.json",
      "web/package.json",
      "vitest.config.ts",
      ".mocharc.yml",
      ".npmrc",
      "conftest.py",
      "pytest.ini",
    ],
    ...[
      "Cargo.toml",
      ".cargo/config.toml",
      "pom.xml",
      ".mvn/maven.config",
      "Makefile",
      ".github/workflows/ci.yml",
    ],
  ],
  other: [
    "src/latest.ts",
    "contest/a.py",
    "src/Contest.java",
    "openapi-spec.yaml",
    "docs/testing.md",
    "src/COMMIT.java",
  ],
};

test.each(Object.entries(KINDS))("%s files are known by their names", (kind, paths) => {
  const kindOf = (path) => (isTestFile(path) ? "test" : decidesHowTestsRun(path) ? "setup" : "other");
  expect(paths.filter((path) => kindOf(path) !== kind)).toEqual([]);
});
