import { existsSync } from "node:fs";
import { exchangesOf, startScriptedModel } from "@tercet/scripted-model";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { need } from "./support/programs.ts";
import { calling, done, scriptOf } from "./support/script.ts";
import { PROJECTS } from "./toolchains/projects.ts";
import { DEBIAN_MAVEN_REPOSITORY, startRegistries } from "./toolchains/registries.ts";
import { createUser, installJava, installPython, installRust } from "./toolchains/user.ts";

const SECRET = "the-users-token";

let machine: ReturnType<typeof setUpMachine> | undefined;
const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

/** The user's own settings name the registries, and hold tokens as such files do. */
async function setUpMachine() {
  const [user, { url, close }] = await Promise.all([createUser(), startRegistries()]);
  cleanUps.push(user.remove, close);
  await user.write({
    ".npmrc": `registry=${url}/npm/\n//example.com/:_authToken=${SECRET}\naudit=false\nupdate-notifier=false\n`,
    ".config/pip/pip.conf": `[global]\nindex-url = ${url}/pypi/\ndisable-pip-version-check = true\n`,
    ".cargo/config.toml": `[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+${url}/cargo/"\n`,
    ".cargo/credentials.toml": `[registry]\ntoken = "${SECRET}"\n`,
    ".m2/settings.xml": `<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>${url}/maven</url></mirror></mirrors>
      <servers><server><id>other</id><password>${SECRET}</password></server></servers></settings>`,
  });
  for (const install of [installPython, installRust, installJava]) await install(user);
  return user;
}

function needMachine(context) {
  for (const program of ["bwrap", "cargo", "mvn"]) need(program, context);
  if (
    !process.env.CI &&
    !existsSync(`${DEBIAN_MAVEN_REPOSITORY}/org/apache/maven/plugins/maven-clean-plugin`)
  )
    context.skip("Debian's Maven plugins are not installed");
  machine ??= setUpMachine();
  return machine;
}

test.for(Object.keys(PROJECTS))("%s goes from a goal to a branch with no config", async (name, context) => {
  const user = await needMachine(context);
  const { files, source, prepare = "", activate = "", check, setup } = PROJECTS[name]();
  const folder = `code/${name}`;
  await user.write(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text])),
  );
  await user.sh(`${prepare}\ngit init -q; git add .; git commit -qm Start; echo ${SECRET} >.env`, folder);

  const calls = [
    ["workspace__shell", { command: check }],
    ["workspace__write", { path: source, content: files[source].replace("number +", "number *") }],
    ["workspace__shell", { command: check }],
  ];
  let results = [];
  const executor = (request) => {
    results = exchangesOf(request);
    const next = calls[results.length];
    return next ? calling(...next) : done("Multiply by two", { files_changed: [source] });
  };
  const model = await startScriptedModel(scriptOf({ executor }));
  onTestFinished(() => model.close());
  const output = await user.sh(
    `${activate}
    export ANTHROPIC_BASE_URL=${model.url} ANTHROPIC_API_KEY=scripted
    tercet run --workspace . --check "${check}" "Make the test pass"
    tercet apply --branch fix`,
    folder,
  );
  expect(output).toContain(setup);
  expect(results).toMatchObject([
    { ok: false, text: expect.stringMatching(/7 == 10|7 != 10|left: 7|expected:<10> but was:<7>/) },
    { ok: true },
    { ok: true },
  ]);
  expect(
    await user.sh("git diff --name-only HEAD fix; git status --short --untracked-files=no", folder),
  ).toBe(`${source}\n`);
  expect(await user.sh(`git show fix:${source}`, folder)).toContain("number *");
});

test("doctor lists the user's programs, and a command sees them but none of the user's tokens", async (context) => {
  const user = await needMachine(context);
  await user.write({ "code/empty/.env": SECRET });
  const report = await user.sh("tercet doctor --workspace .", "code/empty");
  expect(report).toMatch(/✓ programs +node \d.*python3 3.*cargo 1.*java \d.*mvn/);
  const command = `id -u; which node cargo mvn; python -c "import os; print(os.__file__)"; grep -rIls ${SECRET} ${user.home} ~; true`;
  const inHome = (path) => expect.stringContaining(`${user.home}/${path}`);
  expect(
    (await user.sh(`tercet exec --no-setup -- '${command}' 2>/dev/null`, "code/empty")).split("\n"),
  ).toEqual([
    expect.not.stringMatching(/^0$/),
    ...[".nvm", ".", ".sdkman", ".pyenv/versions"].map(inHome),
    "",
  ]);
});
