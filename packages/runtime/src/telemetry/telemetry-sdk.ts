// A module of our own to import lazily: a bundled CommonJS package has no named exports at run time.
export { NodeSDK } from "@opentelemetry/sdk-node";
