// Tests, and the files that decide how they run, are known by the usual names in each language.

const anyOf = (...patterns: string[]) => new RegExp(`(^|/)(${patterns.join("|")})$`);

const TEST_FOLDER = /(^|\/)(tests?|spec|e2e|testdata|__tests__|__mocks__|__snapshots__)\//;
const CODE = "([cm]?[jt]sx?|py|go|rs|rb|php|exs|dart|c|cc|cpp|sh|bats)";
const TEST_NAME = anyOf(
  `test[_-][^/]*\\.${CODE}`,
  `([^/]*[._-])?(tests?|spec|test-d)\\.${CODE}`,
  "[^/]*(Tests?|Spec|[a-z]IT)\\.(java|kt|scala|groovy|cs|php|swift)",
  "[^/]*\\.snap",
);

const TEST_SETUP_NAME = anyOf(
  "package\\.json|pnpm-workspace\\.yaml|\\.npmrc|\\.pnpmfile\\.cjs|\\.yarnrc(\\.yml)?|bunfig\\.toml|deno\\.jsonc?",
  "(jest|vitest|vite|playwright|cypress|karma|ava|babel)\\.(config|conf|setup|workspace)\\.[^/]*",
  "\\.(mocharc|nycrc|c8rc|babelrc|taprc)(\\.\\w+)?|setupTests\\.\\w+",
  "(conftest|noxfile|setup|sitecustomize|usercustomize|pytest|unittest)\\.py|[^/]*\\.pth",
  "\\.?pytest\\.(ini|toml)|tox\\.ini|setup\\.cfg|pyproject\\.toml|\\.coveragerc",
  "Cargo\\.toml|build\\.rs|\\.cargo/config(\\.toml)?|nextest\\.toml",
  "pom\\.xml|mvnw|\\.mvn/.*|(build|settings)\\.gradle(\\.kts)?|gradlew|junit-platform\\.properties",
  "\\.rspec|Rakefile|(spec|test|rails)_helper\\.rb|composer\\.json|phpunit\\.xml(\\.dist)?",
  "(GNUm|M|m)akefile|[Jj]ustfile|CMakeLists\\.txt|(run[_-]?)?tests?\\.sh|runtests\\.py",
  "\\.github/workflows/[^/]*|\\.gitlab-ci\\.yml",
);

export const isTestFile = (path: string) => TEST_FOLDER.test(path) || TEST_NAME.test(path);

export const decidesHowTestsRun = (path: string) => TEST_SETUP_NAME.test(path);
