# Written by scripts/render-k8s. Change the chart or values.yaml, and run that again.
---
# Source: rekindle/templates/networkpolicies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rekindle-cache-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: cache-service
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7800}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
    - ports: [{port: 8080}, {port: 5432}]
    - ports: [{port: 8080}]
      from:
        - namespaceSelector: {}
---
# Source: rekindle/templates/networkpolicies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rekindle-invalidation-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: invalidation-service
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7800}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
    - ports: [{port: 8080}]
      from:
        - namespaceSelector: {}
---
# Source: rekindle/templates/networkpolicies.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rekindle-loader-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: loader-service
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7800}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
    - ports: [{port: 8080}]
      from:
        - namespaceSelector: {}
---
# Source: rekindle/templates/serviceaccount.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rekindle
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
automountServiceAccountToken: false
---
# Source: rekindle/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: rekindle
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
  ports:
    - {name: https, port: 8080, targetPort: https}
---
# Source: rekindle/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: rekindle-postgres
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
# Source: rekindle/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: rekindle-cache-pods
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
    rekindle.dev/lists: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
  ports:
    - {name: https, port: 8080, targetPort: https}
    - {name: cluster, port: 7800, targetPort: cluster, appProtocol: tcp}
---
# Source: rekindle/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: rekindle-invalidation-pods
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
    rekindle.dev/lists: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: cluster, port: 7800, targetPort: cluster, appProtocol: tcp}
---
# Source: rekindle/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: rekindle-loader-pods
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
    rekindle.dev/lists: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: cluster, port: 7800, targetPort: cluster, appProtocol: tcp}
---
# Source: rekindle/templates/workloads.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rekindle-cache-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  application.properties: |
    kafka.bootstrap.servers=kafka:9093
    kafka.security.protocol=SSL
    quarkus.http.host=0.0.0.0
    quarkus.http.port=8080
    quarkus.shutdown.timeout=30s
    rekindle.admin-token=file:/etc/rekindle/secrets/rekindle.admin-token
    rekindle.cluster.bind-address=${POD_IP}
    rekindle.cluster.hand-over=15s
    rekindle.cluster.name=rekindle
    rekindle.cluster.peers=rekindle-cache-pods:7800,rekindle-invalidation-pods:7800,rekindle-loader-pods:7800
    rekindle.cluster.port=7800
    rekindle.cluster.secret=file:/etc/rekindle/secrets/rekindle.cluster.secret
    rekindle.postgres.port=5432
    rekindle.repository.password=file:/etc/rekindle/secrets/rekindle.repository.password
    rekindle.repository.url=postgresql://rekindle@postgres:5432/rekindle
    rekindle.tls.cert=/etc/rekindle/secrets/rekindle.tls.cert
    rekindle.tls.key=/etc/rekindle/secrets/rekindle.tls.key
---
# Source: rekindle/templates/workloads.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rekindle-cache-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  replicas: 3
  minReadySeconds: 10
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: cache-service
  template:
    metadata:
      labels:
        app.kubernetes.io/component: cache-service
        app.kubernetes.io/instance: rekindle
        app.kubernetes.io/name: rekindle
        app.kubernetes.io/version: 0.1.0-SNAPSHOT
      annotations:
        checksum/settings: bbdc0d297f1ef9f4b684439bafe891641f2ca016ebca3f62221fa4c334479f86
    spec:
      serviceAccountName: rekindle
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: cache-service
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: cache-service
      containers:
        - name: cache-service
          image: "rekindle-cache-service:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: "1"
              memory: 2Gi
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: JAVA_TOOL_OPTIONS
              value: "-XX:MaxRAMPercentage=55 -XX:MaxDirectMemorySize=512m"
          envFrom:
            - configMapRef:
                name: rekindle-settings
            - secretRef:
                name: rekindle-env
                optional: true
          ports:
            - {name: https, containerPort: 8080}
            - {name: cluster, containerPort: 7800}
            - {name: postgres, containerPort: 5432}
          startupProbe:
            httpGet: {path: /q/health/started, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /q/health/ready, port: https, scheme: HTTPS}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: https, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          volumeMounts:
            - {name: settings, mountPath: /app/config, readOnly: true}
            - {name: secrets, mountPath: /etc/rekindle/secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: rekindle-cache-service}
        - name: secrets
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "rekindle"
                  items: [{key: "admin-token", path: "rekindle.admin-token"}]
              - secret:
                  name: "rekindle"
                  items: [{key: "cluster-secret", path: "rekindle.cluster.secret"}]
              - secret:
                  name: "rekindle"
                  items: [{key: "repository-password", path: "rekindle.repository.password"}]
              - secret:
                  name: "rekindle-tls"
                  items: [{key: "tls.crt", path: "rekindle.tls.cert"}]
              - secret:
                  name: "rekindle-tls"
                  items: [{key: "tls.key", path: "rekindle.tls.key"}]
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: rekindle/templates/workloads.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rekindle-cache-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: cache-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: cache-service
---
# Source: rekindle/templates/workloads.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rekindle-invalidation-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  application.properties: |
    kafka.bootstrap.servers=kafka:9093
    kafka.security.protocol=SSL
    quarkus.http.host=0.0.0.0
    quarkus.http.port=8080
    quarkus.shutdown.timeout=30s
    rekindle.cluster.bind-address=${POD_IP}
    rekindle.cluster.hand-over=15s
    rekindle.cluster.name=rekindle
    rekindle.cluster.peers=rekindle-cache-pods:7800,rekindle-invalidation-pods:7800,rekindle-loader-pods:7800
    rekindle.cluster.port=7800
    rekindle.cluster.secret=file:/etc/rekindle/secrets/rekindle.cluster.secret
    rekindle.repository.password=file:/etc/rekindle/secrets/rekindle.repository.password
    rekindle.repository.url=postgresql://rekindle@postgres:5432/rekindle
---
# Source: rekindle/templates/workloads.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rekindle-invalidation-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: invalidation-service
  template:
    metadata:
      labels:
        app.kubernetes.io/component: invalidation-service
        app.kubernetes.io/instance: rekindle
        app.kubernetes.io/name: rekindle
        app.kubernetes.io/version: 0.1.0-SNAPSHOT
      annotations:
        checksum/settings: 02c9c0bc610e5783f97b15c6cf824710a8dbd69c5557e2334c9a971ea8461e05
    spec:
      serviceAccountName: rekindle
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: invalidation-service
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: invalidation-service
      containers:
        - name: invalidation-service
          image: "rekindle-invalidation-service:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 500m
              memory: 2Gi
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: JAVA_TOOL_OPTIONS
              value: "-XX:MaxRAMPercentage=55"
          envFrom:
            - configMapRef:
                name: rekindle-settings
            - secretRef:
                name: rekindle-env
                optional: true
          ports:
            - {name: http, containerPort: 8080}
            - {name: cluster, containerPort: 7800}
          startupProbe:
            httpGet: {path: /q/health/started, port: http, scheme: HTTP}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http, scheme: HTTP}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: http, scheme: HTTP}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          volumeMounts:
            - {name: settings, mountPath: /app/config, readOnly: true}
            - {name: secrets, mountPath: /etc/rekindle/secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: rekindle-invalidation-service}
        - name: secrets
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "rekindle"
                  items: [{key: "cluster-secret", path: "rekindle.cluster.secret"}]
              - secret:
                  name: "rekindle"
                  items: [{key: "repository-password", path: "rekindle.repository.password"}]
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: rekindle/templates/workloads.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rekindle-invalidation-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: invalidation-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: invalidation-service
---
# Source: rekindle/templates/workloads.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rekindle-loader-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  application.properties: |
    kafka.bootstrap.servers=kafka:9093
    kafka.security.protocol=SSL
    quarkus.http.host=0.0.0.0
    quarkus.http.port=8080
    quarkus.shutdown.timeout=30s
    rekindle.cluster.bind-address=${POD_IP}
    rekindle.cluster.hand-over=15s
    rekindle.cluster.name=rekindle
    rekindle.cluster.peers=rekindle-cache-pods:7800,rekindle-invalidation-pods:7800,rekindle-loader-pods:7800
    rekindle.cluster.port=7800
    rekindle.cluster.secret=file:/etc/rekindle/secrets/rekindle.cluster.secret
    rekindle.repository.password=file:/etc/rekindle/secrets/rekindle.repository.password
    rekindle.repository.url=postgresql://rekindle@postgres:5432/rekindle
---
# Source: rekindle/templates/workloads.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rekindle-loader-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: loader-service
  template:
    metadata:
      labels:
        app.kubernetes.io/component: loader-service
        app.kubernetes.io/instance: rekindle
        app.kubernetes.io/name: rekindle
        app.kubernetes.io/version: 0.1.0-SNAPSHOT
      annotations:
        checksum/settings: 02c9c0bc610e5783f97b15c6cf824710a8dbd69c5557e2334c9a971ea8461e05
    spec:
      serviceAccountName: rekindle
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: loader-service
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rekindle
              app.kubernetes.io/instance: "rekindle"
              app.kubernetes.io/component: loader-service
      containers:
        - name: loader-service
          image: "rekindle-loader-service:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 250m
              memory: 2Gi
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: JAVA_TOOL_OPTIONS
              value: "-XX:MaxRAMPercentage=55"
          envFrom:
            - configMapRef:
                name: rekindle-settings
            - secretRef:
                name: rekindle-env
                optional: true
          ports:
            - {name: http, containerPort: 8080}
            - {name: cluster, containerPort: 7800}
          startupProbe:
            httpGet: {path: /q/health/started, port: http, scheme: HTTP}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http, scheme: HTTP}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: http, scheme: HTTP}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          volumeMounts:
            - {name: settings, mountPath: /app/config, readOnly: true}
            - {name: secrets, mountPath: /etc/rekindle/secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: rekindle-loader-service}
        - name: secrets
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "rekindle"
                  items: [{key: "cluster-secret", path: "rekindle.cluster.secret"}]
              - secret:
                  name: "rekindle"
                  items: [{key: "repository-password", path: "rekindle.repository.password"}]
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
---
# Source: rekindle/templates/workloads.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rekindle-loader-service
  labels:
    app.kubernetes.io/name: rekindle
    app.kubernetes.io/instance: "rekindle"
    app.kubernetes.io/component: loader-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: rekindle
      app.kubernetes.io/instance: "rekindle"
      app.kubernetes.io/component: loader-service
