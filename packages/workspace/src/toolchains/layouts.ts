/** What most programs need from the folder above their `bin`. The rest, such as `etc` and `var`, stays unseen. */
export const PREFIX_PARTS = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];

/** Installations that need more than the usual parts. Each is known by a file that only its kind has. */
export const SPECIAL_PREFIXES = [
  { kind: "a virtual environment", marker: "pyvenv.cfg", parts: ["pyvenv.cfg"] },
  {
    kind: "conda",
    marker: "conda-meta",
    parts: ["condabin", "ssl", "*-conda-*", "compiler_compat"],
  },
  { kind: "Homebrew", marker: "Cellar", parts: ["Cellar", "opt", "etc/ca-certificates", "etc/openssl*/*.*"] },
  { kind: "Go", marker: "pkg/tool", parts: ["api", "go.env", "misc", "pkg", "src", "VERSION"] },
  { kind: "a JDK", marker: "bin/java", parts: ["conf", "jmods", "jre", "release"] },
  { kind: "Maven", marker: "bin/m2.conf", parts: ["boot", "conf"] },
  { kind: "Ruby's gems", marker: "specifications", parts: ["extensions", "gems", "specifications"] },
  { kind: "Composer's packages", marker: "composer/installed.json", parts: ["*"] },
  { kind: "Yarn 1", marker: "bin/yarn.js", parts: ["package.json"] },
];

/** What the programs in a folder that is no installation's `bin` may need beside them, as Zig and .NET do. */
export const PROGRAM_COMPANIONS = [
  "lib",
  "libexec",
  "*.so",
  "*.so.*",
  "*.jar",
  "host/fxr",
  "shared/Microsoft.*",
];

/** The files in which package managers keep tokens and passwords, from the top of an installation. */
export const CREDENTIAL_FILES = [
  ...[".env", ".env.*", ".netrc", ".git-credentials"],
  ...[".npmrc", "etc/npmrc", "lib/node_modules/npm/npmrc", ".yarnrc", ".yarnrc.yml", "etc/yarnrc"],
  ...["pip.conf", "etc/pip.conf", "envs/*/pip.conf", ".pypirc", "uv.toml"],
  ...[
    ".condarc",
    "condarc",
    "condarc.d",
    ".mambarc",
    "envs/*/.condarc",
    // These record the address of each package, which may hold a channel's token.
    "conda-meta",
    "envs/*/conda-meta",
    "conda-meta/../pkgs",
  ],
  ...["credentials", "credentials.toml", "auth.json", "gradle.properties", "etc/gemrc"],
  "{credentials,secret,secrets,token,tokens}.{json,toml,txt,yaml,yml}",
  ...["conf/settings.xml", "libexec/conf/settings.xml", "settings.xml", "settings-security.xml"],
  ...["etc/conda", "envs/*/etc/conda", "bin/{pre,post}*activate", "plugins/*/.git"],
  ...["conf/management/jmxremote.password", "management/jmxremote.password"],
];

/** Where a folder such as /opt or ~/.pyenv keeps the `bin` of each installation that is in it. */
export const INNER_INSTALLATIONS = [
  "*/bin",
  "versions/*/bin",
  "versions/node/*/bin",
  "node-versions/*/installation/bin",
  "candidates/*/*/bin",
  "installs/*/*/bin",
];
