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
