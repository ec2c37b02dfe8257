apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rekindle.yaml
# Any setting, as an environment variable. An overlay gives its own with "behavior: merge".
configMapGenerator:
  - name: rekindle-settings
    literals:
      - KAFKA_BOOTSTRAP_SERVERS=kafka:9093
      - REKINDLE_REPOSITORY_URL=postgresql://rekindle@postgres:5432/rekindle
