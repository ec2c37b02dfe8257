# What rekindle.yaml is rendered with. The two addresses are overridden by kustomization.yaml.
repository:
  url: postgresql://rekindle@postgres:5432/rekindle
kafka:
  bootstrapServers: kafka:9093
tls:
  secret: rekindle-tls
envFrom:
  - configMapRef: {name: rekindle-settings}
  - secretRef: {name: rekindle-env, optional: true}
