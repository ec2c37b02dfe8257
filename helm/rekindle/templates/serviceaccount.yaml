apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "rekindle.name" . }}
  labels: {{- include "rekindle.labels" (list . "") | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
