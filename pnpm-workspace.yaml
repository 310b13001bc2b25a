packages:
  - apps/*
  - packages/*
  - services/*
  - examples/*
  - test

# None of these needs its install script, so set-up runs no third-party code and needs no compiler.
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - protobufjs
  - ssh2

updateNotifier: false

# Later versions of these parts of @azure/identity need Node 22.
overrides:
  "@azure/abort-controller": 2.1.2
  "@azure/core-auth": 1.10.1
  "@azure/core-client": 1.10.2
  "@azure/core-rest-pipeline": 1.24.0
  "@azure/core-tracing": 1.3.1
  "@azure/core-util": 1.13.1
  "@azure/logger": 1.3.0
  "@typespec/ts-http-runtime": 0.3.6
