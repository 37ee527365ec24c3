# One daemon on one GPU. Change the image, the parameter directory and the allow-list.
apiVersion: v1
kind: ConfigMap
metadata:
  name: cuzk4j
data:
  cuzk4j.toml: |
    [daemon]
    listen = "0.0.0.0:9820"
    status_listen = "0.0.0.0:9821"
    allow = ["10.0.0.0/8"]
    [logging]
    format = "json"
---
# The history of jobs, which takes at most history.max_size. It needs a default storage class.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cuzk4j
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 4Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cuzk4j
spec:
  replicas: 1
  # The new pod needs the GPU that the old one holds.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  selector:
    matchLabels: { app: cuzk4j }
  template:
    metadata:
      labels: { app: cuzk4j }
    spec:
      # daemon.drain_timeout, another minute for the last PoSts, and a margin.
      terminationGracePeriodSeconds: 150
      automountServiceAccountToken: false
      securityContext: { fsGroup: 65532 }
      containers:
        - name: cuzk4j
          image: localhost/cuzk4j:latest
          imagePullPolicy: IfNotPresent
          env:
            # The daemon remembers here which parameter files it has hashed.
            - { name: XDG_CACHE_HOME, value: /tmp/cache }
          ports:
            - { name: grpc, containerPort: 9820 }
            - { name: status, containerPort: 9821 }
          resources:
            requests: { cpu: "4", memory: 16Gi }
            # The daemon's budget follows this limit. 16Gi is the least for 32 GiB sectors: parameters that fit neither
            # the card nor the budget are read from their files. With a slow disk, more memory makes proofs faster.
            limits: { memory: 16Gi, nvidia.com/gpu: 1 }
          # /health fails while the daemon loads or drains, which is no reason to kill it. /status always answers.
          readinessProbe:
            httpGet: { path: /health, port: status }
            periodSeconds: 2
          startupProbe:
            httpGet: { path: /status, port: status }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /status, port: status }
            timeoutSeconds: 10
            failureThreshold: 6
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/cuzk4j, readOnly: true }
            - { name: params, mountPath: /params, readOnly: true }
            - { name: state, mountPath: /var/lib/cuzk4j }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: cuzk4j }
        - name: params
          hostPath: { path: /var/tmp/filecoin-proof-parameters, type: Directory }
        - name: state
          persistentVolumeClaim: { claimName: cuzk4j }
        - name: tmp
          emptyDir: {}
---
# A Service balances connections, and a Curio process has only one. Put HAProxy in front to balance calls.
apiVersion: v1
kind: Service
metadata:
  name: cuzk4j
spec:
  selector: { app: cuzk4j }
  ports:
    - { name: grpc, port: 9820, appProtocol: kubernetes.io/h2c }
    - { name: status, port: 9821 }
