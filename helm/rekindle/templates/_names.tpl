{{/* Short enough for the longest suffix to fit in 63 characters. */}}
{{- define "rekindle.name" -}}
{{- $name := contains "rekindle" .Release.Name | ternary .Release.Name (print .Release.Name "-rekindle") -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 42 | trimAll "-" -}}
{{- end }}

{{/* Takes the root and a component, or "" for the whole release. */}}
{{- define "rekindle.selector" -}}
app.kubernetes.io/name: rekindle
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "rekindle.labels" -}}
{{ include "rekindle.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end }}

{{/* Each is a component as NAME-service, and has its values under NAMEService. */}}
{{- define "rekindle.services" -}}
cache invalidation loader
{{- end }}

{{/* Takes the root and a service. Only cache-service takes credentials, so only it gets the key. */}}
{{- define "rekindle.scheme" -}}
{{- if and (eq (last .) "cache") (first .).Values.tls.secret }}https{{ else }}http{{ end -}}
{{- end }}

{{/* Selects this release's series, by the labels that the ServiceMonitor gives them. */}}
{{- define "rekindle.series" -}}
namespace="{{ .Release.Namespace }}",job=~"{{ include "rekindle.name" . }}-({{ include "rekindle.services" . | replace " " "|" }})-pods"
{{- end }}
