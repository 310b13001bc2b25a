apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tercet

resources:
  - deployments.yaml
  - disruption-budgets.yaml
  - gateway.yaml
  - migrate.yaml
  - network-policy.yaml
  - scaling.yaml

patches:
  - path: service.patch.yaml
    target: { kind: Deployment }
  # The gateway has no metrics, and stays in its Service while the bus is down so that it can say so.
  - target: { kind: Deployment, name: tercet-gateway }
    patch: |
      - { op: remove, path: /spec/template/metadata/annotations }
      - { op: replace, path: /spec/template/spec/containers/0/readinessProbe/httpGet/path, value: /healthz }

labels:
  - pairs: { app.kubernetes.io/name: tercet }
    includeTemplates: true

# Point this at the image that you built from deploy/Dockerfile.
images:
  - { name: tercet, newName: tercet, newTag: local }

configMapGenerator:
  - name: tercet-config
    files: [tercet.yaml]
  - name: tercet-env
    literals:
      - NATS_URL=nats://nats:4222
      - TERCET_REPLICAS=3
      - TERCET_CONFIG=/etc/tercet/tercet.yaml
      - TERCET_GRACE_MS=25000
      - TERCET_HEALTH_PORT=8080
      # - HTTPS_PROXY=http://proxy.example:3128
      # - NO_PROXY=.svc,.cluster.local
      # - OTEL_EXPORTER_OTLP_ENDPOINT=http://jaeger-collector.observability:4318
# From "tercet keys", run in this folder.
secretGenerator:
  - { name: tercet-admin-key, files: [seed.nk=keys/admin/admin.nk] }
  - { name: tercet-orchestrator-key, files: [seed.nk=keys/orchestrator/orchestrator.nk] }
  - { name: tercet-planner-key, files: [seed.nk=keys/planner/planner.nk] }
  - { name: tercet-executor-key, files: [seed.nk=keys/executor/executor.nk] }
  - { name: tercet-critic-key, files: [seed.nk=keys/critic/critic.nk] }
  - { name: tercet-gateway-key, files: [seed.nk=keys/gateway/gateway.nk, keys/gateway/tokens.yaml] }
