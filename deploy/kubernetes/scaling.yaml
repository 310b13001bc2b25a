# Each role is scaled on its own queue. A threshold is the number of tasks that one process takes at a time.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tercet-orchestrator
spec:
  scaleTargetRef: { name: tercet-orchestrator }
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.tercet.svc.cluster.local:8222
        account: TERCET
        stream: tercet_goals
        consumer: goals
        lagThreshold: "64"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.tercet.svc.cluster.local:8222
        account: TERCET
        stream: tercet_reports
        consumer: reports
        lagThreshold: "64"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tercet-planner
spec:
  scaleTargetRef: { name: tercet-planner }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.tercet.svc.cluster.local:8222
        account: TERCET
        stream: tercet_tasks_plan
        consumer: tasks_plan
        lagThreshold: "16"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tercet-executor
spec:
  scaleTargetRef: { name: tercet-executor }
  minReplicaCount: 1
  maxReplicaCount: 50
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.tercet.svc.cluster.local:8222
        account: TERCET
        stream: tercet_tasks_execute
        consumer: tasks_execute_default
        lagThreshold: "16"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tercet-critic
spec:
  scaleTargetRef: { name: tercet-critic }
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats-headless.tercet.svc.cluster.local:8222
        account: TERCET
        stream: tercet_tasks_critique
        consumer: tasks_critique
        lagThreshold: "16"
