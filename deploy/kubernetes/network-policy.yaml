# Only the client port of NATS asks for a key. A pod that could reach the cluster port could join as a server.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: nats }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 4222 }]
    - ports: [{ port: 6222 }]
      from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: nats }
    - ports: [{ port: 8222 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: keda }
