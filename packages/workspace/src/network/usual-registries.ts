import type { AllowedHost } from "@tercet/config";

/**
 * The hosts that serve packages. Those that take uploads are left out where a registry keeps them apart, as
 * upload.pypi.org and crates.io are. So are hosts on which anyone can keep any file, such as github.com and
 * storage.googleapis.com.
 */
export const USUAL_REGISTRIES: AllowedHost[] = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "npm.jsr.io"],
  // node-gyp fetches Node's headers from here.
  "nodejs.org",
  ...["pypi.org", "files.pythonhosted.org"],
  ...["index.crates.io", "static.crates.io"],
  ...["proxy.golang.org", "sum.golang.org"],
  ...["repo.maven.apache.org", "repo1.maven.org"],
  ...["plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org"],
  ...["rubygems.org", "index.rubygems.org"],
  "repo.packagist.org",
  "api.nuget.org",
  ...["repo.hex.pm", "builds.hex.pm"],
].map((host) => ({ host, port: 443 }));
