import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { folderWith } from "./files.ts";

/**
 * A certificate authority that nothing trusts until it is given `file`. `issue("api.example.test")` gives the
 * `key` and `cert` for a TLS server with those names.
 */
export function createAuthority() {
  const folder = folderWith({ "empty.cnf": "[req]\ndistinguished_name = name\n[name]\n" });
  const create = (name, subject, ...args) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
    const files = ["-config", "empty.cnf", "-keyout", `${name}.key`, "-out", `${name}.pem`];
    execFileSync("openssl", ["req", "-x509", "-days", "2", "-subj", subject, ...key, ...files, ...args], {
      cwd: folder,
      stdio: "pipe",
    });
    const read = (ending) => readFileSync(join(folder, `${name}.${ending}`), "utf8");
    return { key: read("key"), cert: read("pem") };
  };
  const extensions = ["basicConstraints=critical,CA:true", "keyUsage=critical,keyCertSign"];
  create("ca", `/CN=Test authority ${folder.slice(-6)}`, ...extensions.flatMap((text) => ["-addext", text]));
  return {
    file: join(folder, "ca.pem"),
    issue(...names) {
      const listed = names.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`).join(",");
      const signed = ["-CA", "ca.pem", "-CAkey", "ca.key"];
      return create("server", "/CN=Test server", ...signed, "-addext", `subjectAltName=${listed}`);
    },
  };
}
