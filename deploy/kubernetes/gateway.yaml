# To try it: kubectl port-forward service/tercet-gateway 7333
# Behind an Ingress, which should end TLS, add its address to TERCET_URLS.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tercet-gateway
spec:
  replicas: 2
  selector:
    matchLabels: { tercet/role: gateway }
  template:
    metadata:
      labels: { tercet/role: gateway }
    spec:
      containers:
        - name: tercet
          args: [serve, gateway]
          envFrom:
            - configMapRef: { name: tercet-env }
          env:
            - { name: TERCET_HOST, value: 0.0.0.0 }
            - { name: TERCET_PORT, value: "7333" }
            - { name: TERCET_TOKENS, value: /keys/tokens.yaml }
            - { name: TERCET_URLS, value: "http://tercet-gateway:7333,http://tercet-gateway.tercet:7333" }
          ports:
            - { name: http, containerPort: 7333 }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 1Gi }
      volumes:
        - name: key
          secret: { secretName: tercet-gateway-key }
---
apiVersion: v1
kind: Service
metadata:
  name: tercet-gateway
spec:
  selector: { tercet/role: gateway }
  ports:
    - { name: http, port: 7333, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tercet-gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { tercet/role: gateway }
