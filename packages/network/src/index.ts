export { describeConnectionFailure, networkVariablesOf, proxiedFetch } from "./outgoing.ts";
