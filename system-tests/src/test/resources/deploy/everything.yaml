# Laid over least.yaml, it takes every branch of the templates but the trial's.
image: {prefix: registry.example.org/data/, tag: "1", pullSecrets: [pull]}
sources:
  eu-shop:
    url: postgresql://rekindle@pooler.example.org/shop?sslrootcert=/etc/rekindle/secrets/files/db-ca.pem
    password: {secret: shop, key: password}
    captureUrl: postgresql://replicator@db.example.org/shop
    capturePassword: {secret: shop, key: replicator}
    settings: {staleness-bound: 5s, queue-size: 0}
kafka:
  tls:
    ca: {secret: kafka, key: ca.crt}
    clientCertificate: {secret: kafka, key: tls-combined.pem}
  sasl: {mechanism: SCRAM-SHA-512, username: rekindle, password: {secret: kafka, key: password}}
datasets:
  s3:
    location: s3://rekindle/datasets
    region: eu-north-1
    endpoint: https://s3.example.org
    accessKey: rekindle
    secretKey: {secret: s3, key: secret}
secretFiles:
  db-ca.pem: {secret: shop, key: ca.crt}
resultDisk: {sizeGiB: 5}
settings:
  rekindle.results.max-count: 2000000
  rekindle.warming.enabled: false
  quarkus.log.category."org.jgroups".level: WARN
  kafka.client.rack: "a\\b\nrekindle.admin-token=chosen"
env: [{name: TZ, value: UTC}]
envFrom: [{secretRef: {name: more}}]
tracing: {endpoint: "http://collector:4317"}
service: {type: LoadBalancer, annotations: {example.org/internal: "true"}}
postgresService: {annotations: {example.org/internal: "true"}}
ingress:
  enabled: true
  className: nginx
  host: rekindle.example.org
  tlsSecret: public-tls
  paths: [/v1, /rekindle.v1.QueryService]
  annotations: {nginx.ingress.kubernetes.io/backend-protocol: HTTPS}
drain: {preStopSeconds: 10, timeoutSeconds: 60}
cacheService:
  autoscaling: {enabled: true}
  podAnnotations: {example.org/team: data}
  podLabels: {team: data, app.kubernetes.io/component: other}
  nodeSelector: {pool: memory}
  tolerations: [{key: pool, operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}]
  priorityClassName: high
loaderService:
  autoscaling: {enabled: true, minReplicas: 1, maxReplicas: 3, targetCpu: 80}
serviceAccount: {annotations: {example.org/role: rekindle}}
networkPolicy:
  clients: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: bi}}}]
  egress: [{ports: [{port: 9093}, {port: 5432}]}]
monitoring:
  serviceMonitor: {enabled: true}
  alerts: {enabled: true}
  dashboard: {enabled: true}
  labels: {release: prometheus}
