import { isEmpty, Json, valueAt } from "@tercet/base";
import { parse as parseToml } from "smol-toml";
import { quoteForShell } from "../../sandbox/shell-quoting.ts";
import type { InferredSetup, ProjectFacts } from "./project-facts.ts";

const REQUIREMENTS_FILE = /^((dev|tests?)[-_])?requirements([-_](dev|tests?))?\.txt$/;
/** The names that projects give to the extras and groups that their tests need. */
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const PIP_INSTALL = ".venv/bin/pip install";

export async function inferPythonSetup(facts: ProjectFacts): Promise<InferredSetup | undefined> {
  const { names, activeEnvironment, findProgram } = facts;
  if (activeEnvironment) return findLinkSetup(names, activeEnvironment);
  const text = await facts.readText("pyproject.toml");
  const pyproject = parsePyproject(text);
  const extras = TEST_GROUPS.filter((name) => valueAt(pyproject, ["project", "optional-dependencies", name]));
  // These tools take the project's version from git's tags, and a workspace has no .git.
  const pretendVersion = /setuptools[-_]scm|hatch-vcs/.test(text)
    ? "SETUPTOOLS_SCM_PRETEND_VERSION=0.0.0 "
    : "";
  const extraFlags = (flag: string) => extras.map((name) => ` ${flag} ${name}`).join("");
  const lockedSetups = [
    ["uv.lock", "uv", `${pretendVersion}uv sync --frozen${extraFlags("--extra")}`],
    ["poetry.lock", "poetry", `POETRY_VIRTUALENVS_IN_PROJECT=true poetry install${extraFlags("--extras")}`],
    ["Pipfile.lock", "pipenv", "PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev"],
  ] as const;
  const locked = lockedSetups.find(([file, program]) => names.includes(file) && findProgram(program));
  if (locked) return { command: locked[2], inferred_from: locked[0] };

  const requirementsFiles = names.filter((name) => REQUIREMENTS_FILE.test(name)).sort();
  const groups = TEST_GROUPS.flatMap((name) => valueAt(pyproject, ["dependency-groups", name]) ?? []);
  const hasDependencies = !isEmpty(valueAt(pyproject, ["project", "dependencies"]) ?? null);
  const needsInstalling =
    valueAt(pyproject, ["project"]) !== undefined &&
    (hasDependencies || extras.length > 0 || groups.length > 0 || names.includes("src"));
  const inferred_from = requirementsFiles[0] ?? (needsInstalling ? "pyproject.toml" : undefined);
  if (!inferred_from || !findProgram("python3")) return undefined;

  const isPackage = needsInstalling || (names.includes("setup.py") && names.includes("src"));
  const otherPackages = [
    ...(isPackage ? [`-e ${extras.length > 0 ? `'.[${extras.join(",")}]'` : "."}`] : []),
    ...groups.flatMap((entry) =>
      typeof entry === "string" && /^\w/.test(entry) ? [quoteForShell(entry)] : [],
    ),
  ];
  // A pytest from outside the new environment would not see the packages in it. The project may have no use for pytest,
  // so a registry that lacks it fails no setup.
  const mayUsePytest = findProgram("pytest") || names.includes("pytest.ini") || text.includes("[tool.pytest");
  // A file with hashes cannot share a command with a package that has none.
  const commands = [
    "python3 -m venv .venv",
    ...requirementsFiles.map((file) => `${PIP_INSTALL} -r ${file}`),
    ...(otherPackages.length > 0 ? [`${pretendVersion}${PIP_INSTALL} ${otherPackages.join(" ")}`] : []),
    ...(mayUsePytest ? [`(${PIP_INSTALL} pytest || true)`] : []),
  ];
  return { command: commands.join(" && "), inferred_from };
}

/** An active environment has the dependencies already. It is linked for commands such as `.venv/bin/pytest` and `uv run`. */
function findLinkSetup(
  names: string[],
  { folder, isVirtual }: NonNullable<ProjectFacts["activeEnvironment"]>,
): InferredSetup | undefined {
  const name = folder ?? (isVirtual && names.includes("uv.lock") ? ".venv" : "");
  if (!/^\.?\w[\w.-]*$/.test(name) || names.includes(name)) return undefined;
  return {
    command: `ln -s "$VIRTUAL_ENV" ${name}`,
    inferred_from: folder ? `${folder}/pyvenv.cfg` : "uv.lock",
  };
}

/** A file that is not valid says nothing about setup. Mending it may be the goal. */
function parsePyproject(text: string): Json {
  try {
    return Json.parse(JSON.parse(JSON.stringify(parseToml(text))));
  } catch {
    return null;
  }
}
