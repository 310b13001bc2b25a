import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAuthority } from "../../../../test/support/authority.ts";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { startProxy } from "../../../../test/support/proxy.ts";
import { uploadCommit } from "../index.ts";
import { newRepository, sh } from "../workspace.fixtures.ts";

/** Serves a repository over git's smart protocol, under a name that only the proxy knows. */
async function serveRepository() {
  const folder = folderWith({ "a.txt": "a" });
  sh(folder, "git init -q; git add -A; git -c user.name=t -c user.email=t@t commit -qm all");
  const server = createServer((request, response) => {
    const isFirst = request.method === "GET";
    const git = spawn("git", [
      "upload-pack",
      "--stateless-rpc",
      ...(isFirst ? ["--advertise-refs"] : []),
      folder,
    ]);
    response.setHeader(
      "content-type",
      `application/x-git-upload-pack-${isFirst ? "advertisement" : "result"}`,
    );
    if (isFirst) response.write("001e# service=git-upload-pack\n0000");
    request.pipe(git.stdin.on("error", () => undefined));
    git.stdout.pipe(response);
  });
  const proxy = await startProxy({ hosts: { "git.example.test": await listen(server) } });
  for (const [name, value] of Object.entries(proxy.env)) vi.stubEnv(name, value);
  onTestFinished(() => void [proxy.close(), server.close(), vi.unstubAllEnvs()]);
  return proxy;
}

const upload = async (url) =>
  uploadCommit(await newRepository(), { url, ref: "HEAD" }, new AbortController().signal);

test.each(["http", "https"])(
  "git fetches over %s with the service's proxy and authorities",
  async (scheme) => {
    await serveRepository();
    expect((await upload(`${scheme}://git.example.test/a.git`)).commit).toMatch(/^[0-9a-f]{40}$/);
  },
);

test("the authority in git's own config stays in force", async () => {
  const { authority } = await serveRepository();
  vi.stubEnv("NODE_EXTRA_CA_CERTS", createAuthority().file);
  vi.stubEnv("HOME", folderWith({ ".gitconfig": `[http]\nsslCAInfo = ${authority.file}\n` }));
  expect((await upload("https://git.example.test/a.git")).commit).toMatch(/^[0-9a-f]{40}$/);
});
