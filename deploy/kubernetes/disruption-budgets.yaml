apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tercet-orchestrator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { tercet/role: orchestrator }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tercet-planner
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { tercet/role: planner }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tercet-executor
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { tercet/role: executor }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tercet-critic
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { tercet/role: critic }
