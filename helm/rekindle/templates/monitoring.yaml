{{- $monitoring := .Values.monitoring }}
{{- $labels := include "rekindle.labels" (list . "") }}
{{- $series := include "rekindle.series" . }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "rekindle.name" . }}
  labels: {{- merge (fromYaml $labels) $monitoring.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "rekindle.selector" (list . "") | nindent 6 }}
      rekindle.dev/lists: pods
  endpoints:
    - {port: http, path: /q/metrics, interval: {{ $monitoring.serviceMonitor.interval }}}
    {{- if .Values.tls.secret }}
    - port: https
      scheme: https
      path: /q/metrics
      interval: {{ $monitoring.serviceMonitor.interval }}
      tlsConfig: {{- toYaml $monitoring.serviceMonitor.tlsConfig | nindent 8 }}
    {{- end }}
{{- end }}
{{- if $monitoring.alerts.enabled }}
{{- $rules := list }}
{{- $unknown := $monitoring.alerts.without }}
{{- range (.Files.Get "files/alerts.yaml" | replace "RELEASE" $series | fromYaml).rules }}
  {{- if not (has .alert $monitoring.alerts.without) }}{{ $rules = append $rules . }}{{ end }}
  {{- $unknown = without $unknown .alert }}
{{- end }}
{{- with $unknown }}{{ fail (printf "monitoring.alerts.without: there is no alert called %s." (join " or " .)) }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "rekindle.name" . }}
  labels: {{- merge (fromYaml $labels) $monitoring.labels | toYaml | nindent 4 }}
spec:
  groups:
    - name: rekindle
      rules: {{- toYaml $rules | nindent 8 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
{{- $id := printf "%s/%s" .Release.Namespace (include "rekindle.name" .) }}
{{- $dashboard := .Files.Get "files/dashboard.yaml" | replace "RELEASE" $series | fromYaml }}
{{- $_ := set $dashboard "title" (printf "Rekindle (%s)" $id) }}
{{- $_ = set $dashboard "uid" (sha256sum $id | trunc 16) }}
{{- range $index, $panel := $dashboard.panels }}
  {{- $_ = set $panel "id" (add1 $index) }}
  {{- $_ = set $panel "type" "timeseries" }}
  {{- $_ = set $panel "datasource" (dict "type" "prometheus" "uid" "${datasource}") }}
  {{- $_ = set $panel "gridPos" (dict "w" 8 "h" 8 "x" (mul 8 (mod $index 3)) "y" (mul 8 (div $index 3))) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "rekindle.name" . }}-dashboard
  labels: {{- merge (fromYaml $labels) $monitoring.dashboard.labels | toYaml | nindent 4 }}
data:
  {{ replace "/" "-" $id }}.json: | {{- toPrettyJson $dashboard | nindent 4 }}
{{- end }}
