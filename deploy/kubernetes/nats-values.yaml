# For the official chart, nats/nats, version 1 or later. "tercet keys" writes the accounts as a second values file.
config:
  cluster:
    enabled: true
    replicas: 3
  jetstream:
    enabled: true
    fileStore:
      pvc: { size: 20Gi }
    merge:
      # Each write is on disk before it is acknowledged, so a power loss cannot take the record of a call that was made.
      sync_interval: always

container:
  image: { tag: 2.15.1-alpine }
  env:
    GOMEMLIMIT: 1700MiB
  merge:
    resources:
      requests: { cpu: "1", memory: 2Gi }
      limits: { memory: 2Gi }

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname: { maxSkew: 1, whenUnsatisfiable: DoNotSchedule }

natsBox:
  enabled: false
