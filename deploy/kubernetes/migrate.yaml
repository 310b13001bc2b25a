apiVersion: batch/v1
kind: Job
metadata:
  name: tercet-migrate
spec:
  backoffLimit: 10
  # A Job cannot be changed, so it makes way for the next apply.
  ttlSecondsAfterFinished: 30
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: migrate
          image: tercet
          args: [migrate]
          envFrom:
            - configMapRef: { name: tercet-env }
          env:
            - { name: NATS_NKEY, value: /keys/seed.nk }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: key, mountPath: /keys, readOnly: true }
            # For a queue for each specialist.
            - { name: config, mountPath: /etc/tercet, readOnly: true }
      volumes:
        - { name: config, configMap: { name: tercet-config } }
        - name: key
          secret: { secretName: tercet-admin-key }
