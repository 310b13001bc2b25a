import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";
import { folderWith, inRepository } from "../support/files.ts";

/** When the tests run as root, the user is `nobody`, whose account names another home folder. */
const ACCOUNT = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

/** Runs a script as the tests' own account, whose version managers need their real home folder. */
async function asTester(script, cwd) {
  const env = { ...process.env, HOME: userInfo().homedir };
  return (await promisify(execFile)("bash", ["-ec", script], { cwd, env })).stdout.trim();
}

/** A user who is not root, with a home folder in which Tercet and Node are installed as nvm and npm would. */
export async function createUser() {
  // The test run's own folder is closed to other accounts.
  const home = realpathSync(mkdtempSync("/var/tmp/tercet-user-"));
  const node = join(home, ".nvm/versions/node", process.version);
  const env = { HOME: home, TMPDIR: join(home, "tmp"), PATH: `${node}/bin:${home}/.local/bin:/usr/bin:/bin` };
  // A Node from conda would look for this file where it was installed, which the user may not read.
  env.OPENSSL_CONF = "/dev/null";
  const user = {
    home,
    env,
    /** Runs a script that copies things into the home folder, and then hands them to the user. */
    async install(script) {
      await asTester(script, home);
      if (ACCOUNT.uid) await asTester(`chown -hR ${ACCOUNT.uid}:${ACCOUNT.gid} .`, home);
    },
    write(files) {
      cpSync(folderWith(files), home, { recursive: true });
      return user.install("true");
    },
    /** Resolves to all that a script printed, and rejects with that unless the script succeeds. */
    async sh(script, folder = ".") {
      const options = { ...ACCOUNT, env, cwd: join(home, folder) };
      const running = promisify(execFile)("bash", ["-ec", `exec 2>&1\n${script}`], options);
      running.child.stdin.end();
      return (
        await running.catch(({ stdout, message }) => Promise.reject(new Error(`${message}\n${stdout}`)))
      ).stdout;
    },
    remove: () => asTester(`rm -rf '${home}'`),
  };
  const tercet = `${node}/lib/node_modules/tercet`;
  await user.install(`
    mkdir -p tmp .local/bin ${node}/bin ${tercet}/node_modules
    cp '${process.execPath}' ${node}/bin/node
    # A Node from conda is linked against the libraries beside it.
    ldd '${process.execPath}' | awk '$3 ~ "/bin/../lib/" { print $3 }' | xargs -r cp -t ${node}/lib
    cp -r "$(dirname "$(realpath "$(command -v npm)")")/.." ${node}/lib/node_modules/npm
    cp -rL '${inRepository("")}'{package.json,dist,blueprints,schemas,templates} ${tercet}
    cp -rL '${inRepository("node_modules/zod")}' ${tercet}/node_modules
    chmod +x ${tercet}/dist/tercet.js
    ln -s ../lib/node_modules/npm/bin/npm-cli.js ${node}/bin/npm
    ln -s ../lib/node_modules/tercet/dist/tercet.js ${node}/bin/tercet
    cp '${process.env.TERCET_NATS_SERVER}' .local/bin/nats-server
    printf '[user]\\nname = Ada\\nemail = ada@example.com\\n' >.gitconfig`);
  return user;
}

const putFirstOnPath = ({ env }, ...folders) =>
  Object.assign(env, { PATH: [...folders, env.PATH].join(":") });

/** Debian's Python works wherever it is copied to. It is selected by pyenv itself, if this machine has pyenv. */
export async function installPython(user) {
  const [version, { pyenv }] = [".pyenv/versions/3.0.0", inject("programs")];
  await user.install(`
    python=$(realpath /usr/bin/python3)
    mkdir -p ${version}/{bin,lib}
    cp $python ${version}/bin/python3
    ln -s python3 ${version}/bin/python
    cp -r /usr/lib/$(basename $python) ${version}/lib
    echo 3.0.0 >.pyenv/version`);
  if (!pyenv) return void putFirstOnPath(user, join(user.home, version, "bin"));
  await user.install(`cp -r '${dirname(dirname(realpathSync(pyenv)))}'/{libexec,pyenv.d} .pyenv`);
  await user.sh(".pyenv/libexec/pyenv rehash");
  putFirstOnPath(user, join(user.home, ".pyenv/shims"));
}

/** The toolchain is selected by rustup itself, if this machine has rustup. */
export async function installRust(user) {
  const host = await asTester("rustc -vV | sed -n 's/^host: //p'");
  const [toolchain, { rustup }] = [`.rustup/toolchains/stable-${host}`, inject("programs")];
  await user.install(`
    mkdir -p .cargo/bin .rustup/update-hashes ${toolchain}
    cp -a "$(rustc --print sysroot)"/{bin,lib} ${toolchain}
    printf 'version = "12"\\ndefault_toolchain = "stable-${host}"\\n' >.rustup/settings.toml`);
  if (!rustup) return void putFirstOnPath(user, join(user.home, toolchain, "bin"));
  await user.install(
    `cd .cargo/bin; cp '${rustup}' .; for name in cargo rustc rustdoc; do ln -s rustup $name; done`,
  );
  putFirstOnPath(user, join(user.home, ".cargo/bin"));
}

/** Debian's JDK and Maven are mostly links, so they are copied with their targets, to where SDKMAN keeps them. */
export async function installJava(user) {
  const [java, maven] = ["java", "maven"].map((name) => join(user.home, ".sdkman/candidates", name));
  await user.install(`
    copy() { mkdir -p $2/1; ln -s 1 $2/current; cd "$(dirname "$(realpath "$(command -v $1)")")/.."
      find -L . -type f ! -path './jmods/*' -print0 | xargs -0 cp -L --parents -t $2/1; }
    copy javac ${java}; copy mvn ${maven}`);
  user.env.JAVA_HOME = join(java, "current");
  putFirstOnPath(user, join(java, "current/bin"), join(maven, "current/bin"));
}
