# The orchestrator is scaled on its queues. A role is scaled on its demand, which leaves out the tasks that wait for a
# model or a tool that is down. A threshold is the number of slots that one process has.
apiVersion: v1
kind: Service
metadata:
  name: tercet-status
spec:
  selector: { tercet/role: orchestrator }
  ports:
    - { name: health, port: 8080, targetPort: health }
---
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
    - type: metrics-api
      metadata:
        url: http://tercet-status.tercet.svc.cluster.local:8080/status
        valueLocation: roles.planner.demand
        targetValue: "16"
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
    - type: metrics-api
      metadata:
        url: http://tercet-status.tercet.svc.cluster.local:8080/status
        valueLocation: specialists.default.demand
        targetValue: "16"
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
    - type: metrics-api
      metadata:
        url: http://tercet-status.tercet.svc.cluster.local:8080/status
        valueLocation: roles.critic.demand
        targetValue: "16"
