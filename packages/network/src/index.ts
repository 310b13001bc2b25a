export { writeCertificateBundle } from "./certificate-bundle.ts";
export { networkVariablesOf, prepareNetworkVariables } from "./child-variables.ts";
export { describeConnectionFailure, wasNeverSent } from "./failures.ts";
export {
  type Destination,
  describeDestination,
  destinationOf,
  isLocal,
  isLoopback,
  withoutBrackets,
} from "./hosts.ts";
export { proxiedFetch, proxiedFetchWithinOrigin, proxiedFetchWithoutTimeLimit } from "./proxied-fetch.ts";
export { describeProxy, findProxy, isSocksProxy, type ProxyServer } from "./proxy-rules.ts";
export { connectToProxy, loginHeadersOf, openTunnel } from "./tunnel.ts";
