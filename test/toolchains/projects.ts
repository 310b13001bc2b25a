import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DEBIAN_MAVEN_REPOSITORY, PNPM_VERSION } from "./registries.ts";

// Each project has a function `double` that adds two to a number, and a test that fails until it multiplies.

const javaScript = (manifest) => ({
  source: "double.js",
  files: {
    ".gitignore": "node_modules\n",
    "package.json": {
      name: "app",
      scripts: { test: "node double.test.js" },
      dependencies: { two: "1.0.0" },
      ...manifest,
    },
    "double.js": 'module.exports = (number) => number + require("two");\n',
    "double.test.js": 'require("assert").equal(require("./double.js")(5), 10);\n',
  },
});

const PYTHON_FILES = {
  ".gitignore": ".venv/\n__pycache__/\n",
  "requirements.txt": "two==1.0\n",
  "tests/test_double.py": `import unittest, app
class Double(unittest.TestCase):
    def test_double(self):
        self.assertEqual(app.double(5), 10)
`,
};
const PYTHON_SOURCE = "from two import TWO\ndef double(number):\n    return number + TWO\n";

/** Debian's Surefire idles for ten seconds after each test process, so the tests run in Maven's own. */
function pomOf() {
  const byNumber = new Intl.Collator("en", { numeric: true }).compare;
  const plugins = ["clean", "compiler", "resources", "surefire"].map((name) => {
    const folder = join(DEBIAN_MAVEN_REPOSITORY, `org/apache/maven/plugins/maven-${name}-plugin`);
    const version = readdirSync(folder).sort(byNumber).at(-1);
    return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
  });
  return `<project><modelVersion>4.0.0</modelVersion><groupId>app</groupId><artifactId>app</artifactId><version>1</version>
<properties><forkCount>0</forkCount><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency></dependencies>
<build><plugins>${plugins.join("")}</plugins></build></project>`;
}

/** `prepare` is what the user has done in the project before, and `activate` is what the user's shell has done. */
export const PROJECTS = {
  npm: () => ({ ...javaScript(), prepare: "npm install", check: "npm test", setup: "npm ci" }),
  pnpm: () => ({
    ...javaScript({ packageManager: `pnpm@${PNPM_VERSION}` }),
    prepare: `npm exec --yes pnpm@${PNPM_VERSION} install`,
    check: "pnpm test",
    setup: "pnpm install --frozen-lockfile",
  }),
  "Python with an active virtual environment": () => ({
    source: "src/app/__init__.py",
    files: { ...PYTHON_FILES, "src/app/__init__.py": PYTHON_SOURCE },
    prepare: `python -m venv .venv; .venv/bin/pip install -r requirements.txt
      echo "$PWD/src" >"$(echo .venv/lib/*/site-packages)/__editable__.app.pth"`,
    activate: "source .venv/bin/activate",
    check: "python -m unittest discover tests && .venv/bin/python -c 'import app'",
    setup: ".venv",
  }),
  "Python with only its requirements": () => ({
    source: "app.py",
    files: { ...PYTHON_FILES, "app.py": PYTHON_SOURCE },
    check: "python -m unittest discover tests && grep pyenv/versions .venv/pyvenv.cfg",
    setup: "pip install -r requirements.txt",
  }),
  Rust: () => ({
    source: "src/lib.rs",
    files: {
      ".gitignore": "target\n",
      "Cargo.toml":
        '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\ntwo = "1"\n',
      "src/lib.rs": "pub fn double(number: i32) -> i32 { number + two::TWO }\n",
      "tests/double.rs": "#[test]\nfn doubles() { assert_eq!(app::double(5), 10); }\n",
    },
    prepare: "cargo generate-lockfile",
    check: "cargo test",
    setup: "cargo fetch",
  }),
  Java: () => ({
    source: "src/main/java/App.java",
    files: {
      ".gitignore": "target\n",
      "pom.xml": pomOf(),
      ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
      "src/main/java/App.java": "class App { static int twice(int number) { return number + 2; } }\n",
      "src/test/java/AppTest.java":
        "public class AppTest { @org.junit.Test public void doubles() { org.junit.Assert.assertEquals(10, App.twice(5)); } }\n",
    },
    check: "mvn -B test",
    setup: "mvn -B -q test",
  }),
};
