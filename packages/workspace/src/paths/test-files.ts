// Tests, and the files that decide how they run, are known by the usual names in each language.

const anyOf = (...patterns: string[]) => new RegExp(`(^|/)(${patterns.join("|")})$`);

const TEST_FOLDER = /(^|\/)([Tt]ests?|spec|e2e|cypress|testdata|__(tests|mocks|fixtures|snapshots)__)\//;
const CODE = "([cm]?[jt]sx?|py|go|rs|rb|php|exs|dart|c|cc|cpp|sh|bats)";
const TEST_NAME = anyOf(
  `test[_-][^/]*\\.${CODE}`,
  `([^/]*[._-])?(tests?|spec|test-d|cy)\\.${CODE}`,
  "([^/]*(Tests?|TestCase|Spec|[a-z]IT)|Test[A-Z][^/]*)\\.(java|kt|scala|groovy|cs|php|swift)",
  "[^/]*\\.(snap|feature)",
);

const TEST_SETUP_NAME = anyOf(
  "package\\.json|pnpm-workspace\\.yaml|\\.npmrc|\\.pnpmfile\\.cjs|\\.yarnrc(\\.yml)?|bunfig\\.toml|deno\\.jsonc?",
  "(jest|vitest|vite|playwright|cypress|karma|ava|babel)\\.(config|conf|setup|workspace)\\.[^/]*",
  "\\.(mocharc|nycrc|c8rc|babelrc|taprc)(\\.\\w+)?|setupTests\\.\\w+",
  "(conftest|noxfile|setup|sitecustomize|usercustomize|pytest|unittest)\\.py|[^/]*\\.pth",
  "_?(pytest|unittest)/[^/]*|tests?/__init__\\.py|\\.env\\.(test|testing|ci)",
  "\\.?pytest\\.(ini|toml)|tox\\.ini|setup\\.cfg|pyproject\\.toml|\\.coveragerc",
  "Cargo\\.toml|build\\.rs|\\.cargo/config(\\.toml)?|nextest\\.toml",
  "pom\\.xml|mvnw|\\.mvn/.*|(build|settings)\\.gradle(\\.kts)?|gradlew|junit-platform\\.properties",
  "\\.rspec|Rakefile|(spec|test|rails)_helper\\.rb|composer\\.json|phpunit\\.xml(\\.dist)?",
  "(GNUm|M|m)akefile|[Jj]ustfile|CMakeLists\\.txt|(run[_-]?)?tests?\\.sh|runtests\\.py",
  "\\.github/workflows/[^/]*|\\.gitlab-ci\\.yml",
);

export const isTestFile = (path: string) => TEST_FOLDER.test(path) || TEST_NAME.test(path);

/** These folders are on a command's PATH or hold its libraries, so a file in one can stand in for the test runner. */
export const isInstalledFile = (path: string) => /^(\.?venv|node_modules)(\/|$)/.test(path);

export const decidesHowTestsRun = (path: string) => TEST_SETUP_NAME.test(path) || isInstalledFile(path);
