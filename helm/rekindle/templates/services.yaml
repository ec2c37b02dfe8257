{{- $name := include "rekindle.name" . }}
{{- $cacheScheme := include "rekindle.scheme" (list . "cache") }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "rekindle.labels" (list . "cache-service") | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "rekindle.selector" (list . "cache-service") | nindent 4 }}
  ports:
    - {name: {{ $cacheScheme }}, port: {{ int .Values.ports.http }}, targetPort: {{ $cacheScheme }}}
{{- if .Values.postgresService.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-postgres
  labels: {{- include "rekindle.labels" (list . "cache-service") | nindent 4 }}
  {{- with .Values.postgresService.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.postgresService.type }}
  selector: {{- include "rekindle.selector" (list . "cache-service") | nindent 4 }}
  ports:
    - {name: postgres, port: {{ int .Values.ports.postgres }}, targetPort: postgres}
{{- end }}
{{- /* For discovery and scraping. A pod joins the cluster before it is ready, and is in it while it drains. */}}
{{- range $service := include "rekindle.services" . | splitList " " }}
{{- $scheme := include "rekindle.scheme" (list $ $service) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-{{ $service }}-pods
  labels:
    {{- include "rekindle.labels" (list $ (print $service "-service")) | nindent 4 }}
    rekindle.dev/lists: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "rekindle.selector" (list $ (print $service "-service")) | nindent 4 }}
  ports:
    - {name: {{ $scheme }}, port: {{ int $.Values.ports.http }}, targetPort: {{ $scheme }}}
    - {name: cluster, port: {{ int $.Values.ports.cluster }}, targetPort: cluster, appProtocol: tcp}
{{- end }}
