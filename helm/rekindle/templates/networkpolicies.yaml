{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $release := include "rekindle.selector" (list . "") }}
{{- range $service := include "rekindle.services" . | splitList " " }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "rekindle.name" $ }}-{{ $service }}-service
  labels: {{- include "rekindle.labels" (list $ (print $service "-service")) | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "rekindle.selector" (list $ (print $service "-service")) | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: {{ int $.Values.ports.cluster }}}]
      from:
        - podSelector:
            matchLabels: {{- $release | nindent 14 }}
    {{- if eq $service "cache" }}
    - ports: [{port: {{ int $.Values.ports.http }}}{{ if $.Values.postgresService.enabled }}, {port: {{ int $.Values.ports.postgres }}}{{ end }}]
      {{- with $policy.clients }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
    {{- with $policy.monitoring }}
    - ports: [{port: {{ int $.Values.ports.http }}}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - podSelector:
            matchLabels: {{- $release | nindent 14 }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
