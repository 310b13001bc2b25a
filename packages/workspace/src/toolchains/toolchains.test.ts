import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseWorkspaceSettings } from "@tercet/config";
import { beforeEach, expect, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { need } from "../../../../test/support/programs.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { sh } from "../workspace.fixtures.ts";

beforeEach((context) => void need("bwrap", context));

const SECRET = "the-secret";
const script = (line) => `#!/bin/sh\n${line}\n`;

/** Makes the user's home folder. A file that starts with #! is a program, and a `~` on the PATH or in a link is that folder. */
function userWith(files, { path = [], links = {}, env = {} } = {}) {
  const home = folderWith(files);
  const expand = (text) => text.replaceAll("~", home);
  for (const [name, text] of Object.entries(files))
    if (text.startsWith("#!")) chmodSync(join(home, name), 0o755);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    symlinkSync(expand(target), join(home, name));
  }
  const variables = { HOME: "~", PATH: [...path, "/usr/bin", "/bin"].join(":"), ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, expand(value));
  return home;
}

async function run(command, { isLocalStack = true, workspace, ...folders } = {}) {
  const config = { folder: "/", sections: { workspace: { shell: true, ...workspace } } };
  const sandbox = new Sandbox({ ...parseWorkspaceSettings(config, process.env), isLocalStack });
  const { signal } = new AbortController();
  return (await sandbox.run(command, { root: folderWith(), home: folderWith(), signal, ...folders })).output;
}

const findSecretsIn = (folder) => `grep -rls ${SECRET} ${folder}; true`;

test("a local stack sees the programs on the PATH in their order and read-only, and a deployment does not", async () => {
  const home = userWith(
    {
      "first/bin/tool": script('cat "$(dirname "$0")/../lib/name"'),
      "first/lib/name": "first\n",
      "bin/tool": script("echo second"),
      "bin/node": script("echo the user\\'s node"),
    },
    { path: ["~/first/bin", "~/bin"] },
  );
  const command = `tool; node; touch ${home}/first/lib/name`;
  expect(await run(command)).toMatch(/^first\nthe user's node\n.*Read-only file system/);
  expect(await run("tool", { isLocalStack: false })).toContain("not found");
});

test("links and interpreters are followed, as pipx, fnm and npm's global programs need", async () => {
  const home = userWith(
    {
      ".local/share/pipx/venvs/black/pyvenv.cfg": "",
      ".local/share/pipx/venvs/black/lib/text": "from pipx\n",
      ".local/share/pipx/venvs/black/bin/black": script('cat "$(dirname "$(readlink -f "$0")")/../lib/text"'),
      "runtime/bin/interpreter": script("echo interpreted"),
      ".npm-global/lib/node_modules/pnpm/bin/pnpm.cjs": script(
        'cat "$(dirname "$(readlink -f "$0")")/../text"',
      ),
      ".npm-global/lib/node_modules/pnpm/text": "from npm\n",
      "fnm/v20/bin/linked": script("echo from fnm"),
      ".local/bin/script": "#!/bin/sh",
    },
    {
      path: ["~/.local/bin", "~/.local/state/shell-1/bin"],
      links: {
        ".local/bin/black": "../share/pipx/venvs/black/bin/black",
        ".local/bin/pnpm": "~/.npm-global/lib/node_modules/pnpm/bin/pnpm.cjs",
        ".local/state/shell-1": "~/fnm/v20",
      },
    },
  );
  sh(home, `echo '#!${home}/runtime/bin/interpreter' >.local/bin/script`);
  expect(await run("black; pnpm; linked; script")).toBe("from pipx\nfrom npm\nfrom fnm\ninterpreted\n");
});

test("no PATH shows the home folder, another project, or the credentials beside a toolchain", async () => {
  const secrets = [
    ...[
      ".ssh/id_rsa",
      ".npmrc",
      "notes",
      "lib/notes",
      "bin/tokens",
      ".local/share/keyrings/login",
      ".local/bin/.env",
    ],
    ...[".cargo/credentials.toml", "node/etc/npmrc", "node/lib/node_modules/npm/npmrc", "go/src/app/main.go"],
    ...[
      "conda/.condarc",
      "conda/conda-meta/state",
      "conda/etc/conda/activate.d/keys.sh",
      "maven/conf/settings.xml",
    ],
    ...[".pyenv/versions/3.12/pip.conf", "other/.env", "other/node_modules/lib/key"],
  ];
  const programs = [
    "bin/a",
    ".local/bin/b",
    ".cargo/bin/c",
    "node/bin/d",
    "go/bin/e",
    "conda/bin/f",
    "maven/bin/g",
  ];
  const home = userWith(
    {
      ...Object.fromEntries(secrets.map((name) => [name, SECRET])),
      ...Object.fromEntries(programs.map((name) => [name, script("printf .")])),
      "maven/bin/m2.conf": "",
      "maven/conf/logging": "shown",
      ".pyenv/shims/h": script("printf ."),
      "other/node_modules/lib/cli": script(""),
    },
    {
      path: [
        ...["", ".", "~", "~/..", "/", "~/home-again", "~/.pyenv/shims", "~/other/node_modules/.bin"],
        ...programs.map((name) => `~/${dirname(name)}`),
      ],
      links: {
        "home-again": "~",
        "bin/keys": "~/.ssh",
        "bin/key": "~/.ssh/id_rsa",
        "node/share": "~",
        "other/node_modules/.bin/cli": "../lib/cli",
      },
    },
  );
  const command = `a; b; c; d; e; f; g; h; cat ${home}/maven/conf/logging; ${findSecretsIn(home)}`;
  expect(await run(command)).toBe("........shown");
});

test("~/.local/share stays hidden when ~/.local is a link, and so do an environment's hooks", async () => {
  const home = userWith(
    {
      "disk/bin/tool": script("echo ran"),
      "disk/share/keyrings/login": SECRET,
      "env/pyvenv.cfg": "",
      "env/bin/postactivate": script(`export KEY=${SECRET}`),
    },
    { path: ["~/.local/bin", "~/env/bin"], links: { ".local": "disk" } },
  );
  expect(await run(`tool; ${findSecretsIn(home)}`)).toBe("ran\n");
});

test("a relative folder on the PATH cannot put a workspace's file in the sandbox's place", async () => {
  userWith({}, { path: ["", "."] });
  const root = folderWith({ bwrap: script("echo planted") });
  chmodSync(join(root, "bwrap"), 0o755);
  for (const isLocalStack of [true, false])
    expect(await run("echo ran", { root, isLocalStack })).toBe("ran\n");
});

test("readable takes ~, and shows a credential file only if it is named itself", async () => {
  const home = userWith({ ".cargo/env": "shown ", ".cargo/credentials.toml": SECRET });
  const read = (...readable) => run(`cat ${home}/.cargo/*`, { workspace: { readable }, isLocalStack: false });
  expect(await read("~/.cargo")).toBe("shown ");
  expect(await read("~/.cargo", "~/.cargo/credentials.toml")).toBe(`${SECRET}shown `);
});

test("the uploaded folder's path leads to the workspace, for npm link, the PATH and PYTHONPATH", async () => {
  const home = userWith(
    {
      "app/.env": SECRET,
      "app/cli": script("echo stale"),
      "app/node_modules/.bin/lint": script("echo stale"),
    },
    {
      path: ["~/app/node_modules/.bin", "~/node/bin"],
      links: { "node/lib/node_modules/app": "~/app", "node/bin/app": "../lib/node_modules/app/cli" },
      env: { PYTHONPATH: "~/app/src:tests" },
    },
  );
  const root = folderWith({ cli: script("echo linked"), "node_modules/.bin/lint": script("echo installed") });
  sh(root, "chmod +x cli node_modules/.bin/lint");
  const command = `app; lint; echo $PYTHONPATH; ${findSecretsIn(`${home}/app/`)}`;
  const expected = "linked\ninstalled\n/workspace/src:tests\n";
  expect(await run(command, { root, origin: join(home, "app") })).toBe(expected);
  expect(await run(command, { root, origin: join(home, "app"), workspace: { readable: ["~"] } })).toBe(
    expected,
  );
});

test("whatever folder a client states as the origin, the sandbox starts and shows no more", async () => {
  const home = userWith(
    { ".ssh/key": SECRET, "bin/tool": script("echo ran") },
    { path: ["~/bin"], links: { "app/.python-version": "~/.ssh/key" } },
  );
  const origins = ["/", "/usr", "/usr/bin", "/etc", "/home", "/proc/1", "/tmp", "..", "--bind", "a\0b"];
  for (const origin of [...origins, home, `${home}/.ssh`, `${home}/app`, `${home}/bin/../.ssh`])
    expect([origin, await run(`tool; ${findSecretsIn(`${home}/ /.*-version`)}`, { origin })]).toEqual([
      origin,
      "ran\n",
    ]);
});

test("nothing is written through a link that a command left in its home folder", async () => {
  const [home, outside] = [folderWith(), folderWith()];
  sh(home, `ln -s ${outside} .config; ln -s ${outside}/made .passwd`);
  expect(await run("echo ran", { home })).toBe("ran\n");
  expect(readdirSync(outside)).toEqual([]);
});

test("Debian's Java and Maven start in a deployment, with the command's own home folder", async (context) => {
  need("mvn", context);
  const output = await run("java -XshowSettings:properties -version; mvn -B --version", {
    isLocalStack: false,
  });
  expect(output).toMatch(/user\.home = \/home\/tercet\n.*Apache Maven/s);
});

const PROJECT = {
  "pyproject.toml": '[project]\nname = "My.Lib"\n',
  "src/my_lib/__init__.py": "print('stale')",
};

const INSTALLS = {
  "an editable install by a path file": (app) => ({ "my_lib.pth": `${app}/src` }),
  "an editable install by a finder": (app) => ({
    "finder.pth": "import finder",
    "finder.py": `import sys, importlib.util as util
class Finder:
    def find_spec(name, *rest):
        return util.spec_from_file_location(name, "${app}/src/my_lib/__init__.py") if name == "my_lib" else None
sys.meta_path.append(Finder)`,
  }),
  "an editable install of another checkout": (app) => ({
    "my_lib.pth": `${app}-other/src`,
    "my_lib-1.dist-info/direct_url.json": { url: `file://${app}-other`, dir_info: { editable: true } },
  }),
  "an ordinary install": () => ({
    "my_lib/__init__.py": "print('stale')",
    "my_lib-1.dist-info/RECORD": "my_lib/__init__.py,sha256=x,1\n",
  }),
};

test.for(
  Object.keys(INSTALLS).flatMap((install) => ["app/.venv", "envs/app"].map((venv) => [install, venv])),
)("with %s in %s, Python imports the workspace's copy", async ([install, venv], context) => {
  if (!existsSync("/usr/bin/python3")) context.skip("The system has no Python");
  const project = Object.entries({ ...PROJECT, ".env": SECRET }).map(([name, text]) => [`app/${name}`, text]);
  const home = userWith(Object.fromEntries(project), {
    path: [`~/${venv}/bin`],
    env: { VIRTUAL_ENV: `~/${venv}` },
  });
  const origin = join(home, "app");
  const installed = folderWith({ ...INSTALLS[install](origin), "dependency.py": "print('dependency')" });
  sh(
    home,
    `/usr/bin/python3 -m venv --without-pip ${venv}; cp -r ${installed}/* ${venv}/lib/*/site-packages`,
  );
  const root = folderWith({ ...PROJECT, "src/my_lib/__init__.py": "print('the workspace')" });
  const command = `python -c 'import dependency, my_lib'; ${findSecretsIn(`${origin}/`)}`;
  expect(await run(command, { root, origin })).toBe("dependency\nthe workspace\n");
});

test("a version that is chosen above the project, or by rustup override, is still chosen", async () => {
  const home = userWith(
    { "code/.python-version": "3.12\n", "code/app/a": "", ".cargo/bin/rustup": script("") },
    { path: ["~/.cargo/bin"] },
  );
  sh(home, `mkdir .rustup; printf '[overrides]\\n"%s" = "nightly"\\n' ${home}/code >.rustup/settings.toml`);
  const command = "cat ../.python-version; echo $RUSTUP_TOOLCHAIN $RUSTUP_HOME";
  expect(await run(command, { origin: join(home, "code/app") })).toBe(`3.12\nnightly ${home}/.rustup\n`);
});

test("secrets stay hidden in a linked ~/.local, in another project's program, in conda and in readable versions", async () => {
  const secrets = [
    ...[
      "dotfiles/local/share/keyrings/login.keyring",
      "other/lib/.env",
      "other/lib/secrets.yml",
      "other/bin/token.json",
    ],
    ...[
      "conda/conda-meta/a.json",
      ".pyenv/versions/3.12/conda-meta/a.json",
      ".pyenv/versions/3.12/pkgs/urls.txt",
      ".pyenv/versions/3.12/pip.conf",
      ".nvm/versions/node/v20/etc/npmrc",
    ],
  ];
  const programs = [
    "dotfiles/local/bin/a",
    "other/bin/b",
    "conda/bin/c",
    ".pyenv/versions/3.12/bin/d",
    ".nvm/versions/node/v20/bin/e",
  ];
  const home = userWith(
    Object.fromEntries([
      ...secrets.map((path) => [path, SECRET]),
      ...programs.map((path) => [path, script("printf ran")]),
    ]),
    {
      path: ["~/.local/bin", "~/bin", "~/conda/bin"],
      links: { ".local": "dotfiles/local", "bin/b": "~/other/bin/b" },
    },
  );
  const command = `a; b; c; ${home}/${programs[3]}; ${home}/${programs[4]}; ${findSecretsIn(home)}`;
  expect(await run(command, { workspace: { readable: ["~/.pyenv", "~/.nvm"] } })).toBe("ran".repeat(5));
});
