# What differs between the roles. service.patch.yaml adds what they share, and KEDA sets their replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tercet-orchestrator
spec:
  selector:
    matchLabels: { tercet/role: orchestrator }
  template:
    metadata:
      labels: { tercet/role: orchestrator }
    spec:
      containers:
        - name: tercet
          args: [serve, orchestrator]
          envFrom:
            - configMapRef: { name: tercet-env }
            - secretRef: { name: tercet-orchestrator, optional: true }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
      volumes:
        - name: key
          secret: { secretName: tercet-orchestrator-key }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tercet-planner
spec:
  selector:
    matchLabels: { tercet/role: planner }
  template:
    metadata:
      labels: { tercet/role: planner }
    spec:
      containers:
        - name: tercet
          args: [serve, planner]
          envFrom:
            - configMapRef: { name: tercet-env }
            - secretRef: { name: tercet-model, optional: true }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 512Mi }
      volumes:
        - name: key
          secret: { secretName: tercet-planner-key }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tercet-executor
spec:
  selector:
    matchLabels: { tercet/role: executor }
  template:
    metadata:
      labels: { tercet/role: executor }
    spec:
      containers:
        - name: tercet
          args: [serve, executor]
          envFrom:
            - configMapRef: { name: tercet-env }
            - secretRef: { name: tercet-model, optional: true }
            - secretRef: { name: tercet-executor, optional: true }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
      volumes:
        - name: key
          secret: { secretName: tercet-executor-key }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tercet-critic
spec:
  selector:
    matchLabels: { tercet/role: critic }
  template:
    metadata:
      labels: { tercet/role: critic }
    spec:
      containers:
        - name: tercet
          args: [serve, critic]
          envFrom:
            - configMapRef: { name: tercet-env }
            - secretRef: { name: tercet-model, optional: true }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 512Mi }
      volumes:
        - name: key
          secret: { secretName: tercet-critic-key }
