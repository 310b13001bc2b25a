import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith, freePort, inRepository } from "./files.ts";
import { launch } from "./processes.ts";

/** The files that deploy/Dockerfile copies into the image, and no others. */
function imageFiles() {
  const image = folderWith();
  for (const [, line] of readFileSync(inRepository("deploy/Dockerfile"), "utf8").matchAll(
    /^COPY --from=build (.+)$/gm,
  )) {
    const paths = line.split(" ");
    const target = paths.pop();
    for (const pattern of paths.map((path) => inRepository(path.replace("/src/", "")))) {
      const [folder, name] = [dirname(pattern), basename(pattern)];
      for (const file of name.startsWith("*")
        ? readdirSync(folder).filter((found) => found.endsWith(name.slice(1)))
        : [name]) {
        cpSync(join(folder, file), join(image, target, target.endsWith("/") ? file : ""), {
          recursive: true,
        });
      }
    }
  }
  return image;
}

/**
 * Runs a compose file's services as plain processes, with no Docker engine. Each gets a folder as its root, with the
 * image's files and its own volumes alone. Only absolute paths, host names and ports are changed.
 */
export async function emulateCompose({ services }, { jaegerPort }) {
  const [image, volumes] = [imageFiles(), folderWith()];
  const ports = {
    4222: await freePort(),
    8222: await freePort(),
    8787: await freePort(),
    7333: await freePort(),
    4318: jaegerPort,
  };
  const entrypoint = JSON.parse(
    readFileSync(inRepository("deploy/Dockerfile"), "utf8").match(/^ENTRYPOINT (.+)$/m)[1],
  );
  const programs = {
    tercet: [process.execPath, join(image, "opt/tercet/dist/tercet.js")],
    node: [process.execPath],
    "nats-server": [process.env.TERCET_NATS_SERVER, "--addr", "127.0.0.1"],
  };

  async function start(name, args) {
    const service = services[name];
    const root = folderWith({ "tmp/.keep": "" });
    const healthPort = await freePort();
    const localised = (text) =>
      text
        .replace(/(^|")\/(?=\w)/g, `$1${root}/`)
        .replace(/^0\.0\.0\.0$|(?<=\/\/)(nats|jaeger|model)(?=:)/g, "127.0.0.1")
        .replace(/\b(4222|8222|8787|7333|4318|8080)\b/g, (port) => ports[port] ?? healthPort);
    symlinkSync(join(image, "opt"), join(root, "opt"));
    for (const { type, source, target } of service.volumes ?? []) {
      mkdirSync(dirname(join(root, target)), { recursive: true });
      if (type === "bind" && !statSync(source).isDirectory())
        writeFileSync(join(root, target), localised(readFileSync(source, "utf8")));
      else {
        if (!existsSync(join(volumes, source))) mkdirSync(join(volumes, source));
        symlinkSync(join(volumes, source), join(root, target));
      }
    }
    const env = Object.fromEntries(
      Object.entries(service.environment ?? {}).map(([key, value]) => [key, localised(value)]),
    );
    const exec = ([program, ...rest]) => {
      const [path, ...first] = programs[program];
      const running = launch(path, [...first, ...rest], { cwd: root, env });
      onTestFinished(() => running.stop());
      return running;
    };
    const entry = service.entrypoint ?? (service.image.startsWith("tercet") ? entrypoint : []);
    const command = [...entry.slice(entry.indexOf("--") + 1), ...(args ?? service.command)];
    return Object.assign(exec(command.map(localised)), {
      checkHealth: async () => (await exec(service.healthcheck.test.slice(1)).done).code,
      gateway: `http://127.0.0.1:${ports[7333]}`,
      read: (path) => readFileSync(join(root, path), "utf8"),
      monitor: `http://127.0.0.1:${ports[8222]}`,
    });
  }
  return { start };
}
