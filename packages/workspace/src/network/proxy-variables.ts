import type { Bridge } from "./bridge.ts";

/** The variables that lead each package manager to the proxy, and past it to servers in the sandbox. */
export function proxyVariablesOf(
  { proxyPort, proxiesLoopback }: Bridge,
  javaOptions: string | undefined,
): Record<string, string> {
  const address = `http://127.0.0.1:${proxyPort}`;
  const exempt = proxiesLoopback ? "" : "localhost,127.0.0.1,::1";
  const javaProperties = [
    ...["http", "https"].flatMap((scheme) => [
      `${scheme}.proxyHost=127.0.0.1`,
      `${scheme}.proxyPort=${proxyPort}`,
    ]),
    ...(proxiesLoopback ? ["http.nonProxyHosts="] : []),
    // Maven 3.9 and Maven 4 ignore Java's proxy unless they are told to use it.
    "aether.connector.http.useSystemProperties=true",
    "aether.transport.apache.useSystemProperties=true",
  ];
  return {
    ...{ HTTP_PROXY: address, HTTPS_PROXY: address, NO_PROXY: exempt },
    ...{ http_proxy: address, https_proxy: address, no_proxy: exempt },
    // Yarn 2 and later read only their own variables, and Node's fetch reads none unless it is asked to.
    ...{ YARN_HTTP_PROXY: address, YARN_HTTPS_PROXY: address, NODE_USE_ENV_PROXY: "1" },
    JAVA_TOOL_OPTIONS: [javaOptions ?? [], javaProperties.map((text) => `-D${text}`)].flat().join(" "),
  };
}
