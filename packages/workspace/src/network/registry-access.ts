import type { ChildProcess } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import { quoteForShell } from "../sandbox/shell-quoting.ts";
import { acceptConnections, bridgeOf, resolveBridgeScript } from "./bridge.ts";
import { readConfiguredRegistries } from "./configured-registries.ts";
import { proxyVariablesOf } from "./proxy-variables.ts";
import { RegistryProxy } from "./registry-proxy.ts";
import { CERTIFICATE_VARIABLE, pickVariables } from "./registry-variables.ts";
import { USUAL_REGISTRIES } from "./usual-registries.ts";

const CERTIFICATES_FOLDER = "/run/certificates";

/** What is added to one command so that it reaches the package registries. */
export interface RegistryAccess {
  /** The command's whole environment. */
  variables: Record<string, string>;
  mounts: string[];
  /** Shell lines that run before the command. */
  script: string[];
  /** Serves the sandbox's connections until it ends. The child needs an IPC channel if this is present. */
  serve?(child: ChildProcess): void;
  /** What the reader of the command's output should know, once it has ended. */
  listNotes(): string[];
}

export async function prepareRegistryAccess(
  settings: WorkspaceSettings,
  commandVariables: Record<string, string>,
): Promise<RegistryAccess> {
  const configured = await readConfiguredRegistries(settings, process.env);
  const variables = { ...commandVariables, ...configured.variables, ...settings.env };
  const script = Object.entries(configured.files).map(
    ([path, text]) =>
      `[ -e "${path}" ] || { mkdir -p "$(dirname "${path}")" && printf %s ${quoteForShell(text)} >"${path}"; }`,
  );
  const notes = configured.unreadableFiles.map(
    (path) => `${path} is not valid, so its registries were not used.`,
  );
  if (!settings.sandbox) {
    // An address with an @ may contain a password, so it is not passed on.
    const ownProxy = Object.entries(process.env).flatMap(([name, value = "@"]) =>
      /^(https?|all|no)_proxy$/i.test(name) && !value.includes("@") ? [[name, value]] : [],
    );
    const withProxy = { ...Object.fromEntries(ownProxy), ...variables };
    return { variables: withProxy, mounts: [], script, listNotes: () => notes };
  }

  const allowed = [...USUAL_REGISTRIES, ...configured.hosts, ...settings.setup_hosts];
  const bridge = bridgeOf(allowed);
  const proxy = new RegistryProxy(allowed, { ...process.env, ...settings.env });
  const certificates = listCertificateFiles(configured.variables).filter(({ name }) => !settings.env[name]);
  return {
    variables: {
      ...variables,
      ...Object.fromEntries(certificates.map(({ name, inSandbox }) => [name, inSandbox])),
      ...proxyVariablesOf(bridge, variables.JAVA_TOOL_OPTIONS),
    },
    mounts: certificates.flatMap(({ path, inSandbox }) => ["--ro-bind", path, inSandbox]),
    script: [...resolveBridgeScript(bridge), ...script],
    serve(child) {
      acceptConnections(child, bridge, (client, destination) => proxy.accept(client, destination));
      child.once("close", () => proxy.close());
    },
    listNotes: () => [...notes, ...proxy.problems.sentences],
  };
}

/** A file of certificates is often in a folder that the sandbox does not show, such as the user's home. */
function listCertificateFiles(variables: Record<string, string>) {
  return Object.entries(pickVariables(variables, CERTIFICATE_VARIABLE))
    .filter(([, path]) => existsSync(path) && statSync(path).isFile())
    .map(([name, path]) => ({ name, path: resolve(path), inSandbox: `${CERTIFICATES_FOLDER}/${name}.pem` }));
}
