import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { inferSetup } from "./infer-setup.ts";

async function infer(files, programs, { origin } = {}) {
  const known = programs
    .split(" ")
    .map((word) => ({ name: word.split("@")[0], version: word.split("@")[1] }));
  const setup = await inferSetup({ root: folderWith(files), origin }, known, {
    isLocalStack: origin !== undefined,
  });
  return setup?.command;
}

const node = (lockFile, manifest = {}, text = "") => ({ "package.json": manifest, [lockFile]: text });
const fetching = (name) => `npm install --global --prefix ~/.local ${name} && `;
const PNPM = "pnpm install --frozen-lockfile";
const pinned = node("pnpm-lock.yaml", { packageManager: "pnpm@9.1.0+sha512.ab" });
const VENV = "python3 -m venv .venv && .venv/bin/pip install";

test.each([
  ["npm", node("package-lock.json"), "npm", "npm ci"],
  [
    "no lock file",
    { "package.json": { devDependencies: { a: "1" } } },
    "npm",
    "npm install --no-package-lock",
  ],
  ["nothing to install", { "package.json": {}, "pyproject.toml": "not = toml =" }, "npm python3", undefined],
  ["the pinned pnpm", pinned, "npm pnpm@9.1.0", PNPM],
  ["another pnpm than the pinned one", pinned, "npm pnpm@9.1.01", fetching("pnpm@9.1.0") + PNPM],
  ["only corepack", pinned, "corepack", expect.stringMatching(/corepack enable .* pnpm && pnpm install/)],
  [
    "an old lock file",
    node("pnpm-lock.yaml", {}, "lockfileVersion: '6.0'"),
    "npm",
    fetching("pnpm@8") + PNPM,
  ],
  [
    "an old lock file of 2 MB",
    node("pnpm-lock.yaml", {}, `lockfileVersion: '6.0'\n${"# a package\n".repeat(170_000)}`),
    "npm",
    fetching("pnpm@8") + PNPM,
  ],
  [
    "a pin that is no version",
    node("pnpm-lock.yaml", { packageManager: "pnpm@1.0.0;id" }),
    "pnpm@10.0.0",
    PNPM,
  ],
  [
    "a pin beside two lock files",
    { ...node("package-lock.json", { packageManager: "npm@10.0.0" }), "yarn.lock": "" },
    "npm yarn@1.22.0",
    "npm ci",
  ],
  ["Yarn 1", node("yarn.lock"), "yarn@1.22.0", "yarn install --frozen-lockfile"],
  [
    "Yarn 4",
    node("yarn.lock", {}, "__metadata:\n  version: 8"),
    "npm yarn@1.22.0",
    `${fetching("@yarnpkg/cli-dist@4")}yarn install --immutable`,
  ],
  ["Bun", node("bun.lock"), "bun@1.2.0", "bun install --frozen-lockfile"],
  [
    "uv",
    { "uv.lock": "", "pyproject.toml": "[project.optional-dependencies]\ntest = []" },
    "uv",
    "uv sync --frozen --extra test",
  ],
  [
    "requirements",
    { "requirements.txt": "" },
    "python3 pytest",
    `${VENV} -r requirements.txt && (.venv/bin/pip install pytest || true)`,
  ],
  [
    "uv.lock without uv",
    { "uv.lock": "", "pyproject.toml": '[project]\n[dependency-groups]\ndev = ["a>1"]' },
    "python3",
    `${VENV} -e . 'a>1'`,
  ],
  ["two languages", { ...node("package-lock.json"), "Cargo.lock": "" }, "npm cargo", "npm ci && cargo fetch"],
  ["a missing program", { "Cargo.lock": "", "go.sum": "" }, "go", "go mod download"],
  ["Maven's wrapper", { "pom.xml": "", mvnw: "" }, "java mvn", expect.stringMatching(/^sh mvnw (?!.*mvn )/)],
])("setup is inferred for %s", async (_name, files, programs, command) => {
  expect(await infer(files, programs)).toEqual(command);
});

test("an active virtual environment is used in place of a new one, and keeps its name in the project", async () => {
  const origin = folderWith({ ".venv/pyvenv.cfg": "" });
  vi.stubEnv("VIRTUAL_ENV", join(origin, ".venv"));
  const files = { "requirements.txt": "" };
  expect(await infer(files, "python3", { origin })).toBe('ln -s "$VIRTUAL_ENV" .venv');
  expect(await infer(files, "python3", { origin: folderWith() })).toBeUndefined();
  expect(await infer({ "uv.lock": "" }, "uv", { origin: folderWith() })).toBe('ln -s "$VIRTUAL_ENV" .venv');
  expect(await infer(files, "python3")).toContain("-m venv");
});
