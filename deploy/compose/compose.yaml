name: tercet

x-tercet: &tercet
  image: tercet:local
  pull_policy: never
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *tercet
  restart: unless-stopped
  # TERCET_GRACE_MS, and ten seconds to record the last call and export traces.
  stop_grace_period: 35s
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - "fetch('http://127.0.0.1:' + process.env.TERCET_HEALTH_PORT + '/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 5s
    start_period: 30s

x-service-env: &service-env
  NATS_URL: nats://nats:4222
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
  TERCET_CONFIG: /etc/tercet/tercet.yaml
  TERCET_GRACE_MS: "25000"
  TERCET_HEALTH_PORT: "8080"

x-model-env: &model-env { path: model.env, required: false }

# A variable that is not set leaves an empty file in the container.
x-authorities: &authorities
  type: bind
  source: ${NODE_EXTRA_CA_CERTS:-/dev/null}
  target: /run/tercet/extra-authorities.pem
  read_only: true

x-google-credentials: &google-credentials
  type: bind
  source: ${GOOGLE_APPLICATION_CREDENTIALS:-/dev/null}
  target: /run/tercet/google-credentials.json
  read_only: true

x-config: &config ./tercet.yaml:/etc/tercet/tercet.yaml:ro

services:
  # Makes the keys once, each in a volume of its own, and writes the permissions on every start.
  keys:
    <<: *tercet
    build: { context: ../.., dockerfile: deploy/Dockerfile }
    command: [keys, --out, /keys]
    # It reads the config in order to let the orchestrator read the streams of triggers.
    environment: { TERCET_CONFIG: /etc/tercet/tercet.yaml }
    volumes:
      - *config
      - keys-nats:/keys/nats
      - keys-admin:/keys/admin
      - keys-orchestrator:/keys/orchestrator
      - keys-planner:/keys/planner
      - keys-executor:/keys/executor
      - keys-critic:/keys/critic
      - keys-gateway:/keys/gateway
      - keys-clients:/keys/clients
      - keys-submitters:/keys/submitters

  nats:
    image: nats:2.15.1-alpine
    command: [nats-server, --config, /etc/nats/nats.conf, --port, "4222"]
    restart: unless-stopped
    depends_on:
      keys: { condition: service_completed_successfully }
    ports: ["127.0.0.1:4222:4222"]
    volumes: [./nats.conf:/etc/nats/nats.conf:ro, keys-nats:/etc/nats/keys:ro, nats-data:/data]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      start_period: 60s

  migrate:
    <<: *tercet
    command: [migrate]
    depends_on:
      nats: { condition: service_healthy }
    # It reads the config in order to make a queue for each specialist.
    environment:
      {
        NATS_URL: "nats://nats:4222",
        NATS_NKEY: /keys/admin/admin.nk,
        TERCET_CONFIG: /etc/tercet/tercet.yaml,
      }
    volumes: [keys-admin:/keys/admin:ro, *config]

  # It keeps traces in memory.
  jaeger:
    image: jaegertracing/jaeger:2.10.0
    restart: unless-stopped
    ports: ["127.0.0.1:16686:16686"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:16686/"]
      interval: 5s
      start_period: 30s

  orchestrator:
    <<: *service
    command: [serve, orchestrator]
    environment: { <<: [*service-env], NATS_NKEY: /keys/orchestrator/orchestrator.nk }
    env_file: [proxy-variables.conf, { path: orchestrator.env, required: false }]
    volumes: [*config, *authorities, "keys-orchestrator:/keys/orchestrator:ro"]

  planner:
    <<: *service
    command: [serve, planner]
    environment: { <<: [*service-env], NATS_NKEY: /keys/planner/planner.nk }
    env_file: [proxy-variables.conf, model-variables.conf, *model-env]
    volumes: [*config, *authorities, *google-credentials, "keys-planner:/keys/planner:ro"]

  executor:
    <<: *service
    command: [serve, executor]
    environment: { <<: [*service-env], NATS_NKEY: /keys/executor/executor.nk }
    env_file:
      [proxy-variables.conf, model-variables.conf, *model-env, { path: executor.env, required: false }]
    volumes: [*config, *authorities, *google-credentials, "keys-executor:/keys/executor:ro"]

  critic:
    <<: *service
    command: [serve, critic]
    environment: { <<: [*service-env], NATS_NKEY: /keys/critic/critic.nk }
    env_file: [proxy-variables.conf, model-variables.conf, *model-env]
    volumes: [*config, *authorities, *google-credentials, "keys-critic:/keys/critic:ro"]

  # To see the token: docker compose exec gateway cat /keys/gateway/tokens.yaml
  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ["127.0.0.1:7333:7333"]
    environment:
      <<: [*service-env]
      NATS_NKEY: /keys/gateway/gateway.nk
      TERCET_HOST: 0.0.0.0
      TERCET_PORT: "7333"
      TERCET_TOKENS: /keys/gateway/tokens.yaml
      TERCET_URLS: ${TERCET_URLS:-}
      TERCET_JAEGER_URL: http://localhost:16686
    volumes: [*config, "keys-gateway:/keys/gateway:ro"]

  # docker compose run --rm cli <command>
  cli:
    <<: *tercet
    profiles: [cli]
    environment:
      NATS_URL: nats://nats:4222
      NATS_NKEY: /keys/clients/operator.nk
      TERCET_JAEGER_URL: http://localhost:16686
    volumes: [keys-clients:/keys/clients:ro]

volumes:
  nats-data:
  keys-nats:
  keys-admin:
  keys-orchestrator:
  keys-planner:
  keys-executor:
  keys-critic:
  keys-gateway:
  keys-clients:
  keys-submitters:
