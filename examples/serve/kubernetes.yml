# The gate as a service. The image is yours, and needs only injecbench. First:
#   kubectl create configmap injecbench --from-file=policy.yaml
#   kubectl create secret generic injecbench --from-literal=token="$(openssl rand -hex 32)"
# A replica reads both at its start: after a change, "kubectl rollout restart deployment injecbench".
apiVersion: apps/v1
kind: Deployment
metadata:
  name: injecbench
spec:
  replicas: 2
  selector:
    matchLabels: {app: injecbench}
  template:
    metadata:
      labels: {app: injecbench}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45 # the pause below, and --timeout
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gate
          image: registry.example/injecbench:1
          command: [injecbench, serve, --policy, /etc/injecbench/policy.yaml, --listen, ":8471", --cache, "512"]
          env:
            - name: INJECBENCH_TOKEN
              valueFrom:
                secretKeyRef: {name: injecbench, key: token}
          ports:
            - {name: http, containerPort: 8471}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: {seconds: 5} # until the Service has stopped sending requests here; needs Kubernetes 1.30
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/injecbench, readOnly: true}
      volumes:
        - name: policy
          configMap: {name: injecbench}
---
apiVersion: v1
kind: Service
metadata:
  name: injecbench
spec:
  selector: {app: injecbench}
  sessionAffinity: ClientIP # an agent's next request then finds its conversation cached; any replica gives the same answer
  ports:
    - {name: http, port: 80, targetPort: http}
