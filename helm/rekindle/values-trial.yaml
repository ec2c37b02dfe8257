# For trying Rekindle on a small cluster, through "kubectl port-forward". Other workloads cannot reach it.
trial:
  enabled: true
tls:
  behindProxy: true
networkPolicy:
  clients:
    - podSelector: {matchLabels: {app.kubernetes.io/name: rekindle}}
  monitoring: []
cacheService:
  replicas: 2
  resources: &small
    requests: {cpu: 100m, memory: 768Mi}
    limits: {memory: 768Mi}
invalidationService:
  replicas: 1
  resources: *small
loaderService:
  replicas: 1
  resources: *small
