{{/* The values that say what to connect to, as YAML, with the trial's own servers and secrets in place if it is on. */}}
{{- define "rekindle.connections" -}}
{{- $given := pick .Values "adminToken" "cluster" "repository" "sources" "kafka" | deepCopy }}
{{- if .Values.trial.enabled }}
  {{- if or $given.repository.url $given.kafka.bootstrapServers }}
    {{- fail "The trial brings its own Kafka and repository: leave out kafka.bootstrapServers and repository.url, or trial.enabled." }}
  {{- end }}
  {{- $trial := print (include "rekindle.name" .) "-trial" }}
  {{- $password := dict "secret" $trial "key" "password" }}
  {{- $url := printf "postgresql://rekindle@%s-postgres:5432/%%s?sslmode=disable" $trial }}
  {{- $_ := set $given "adminToken" (dict "secret" $trial "key" "admin-token") }}
  {{- $_ = set $given.cluster "secret" (dict "secret" $trial "key" "cluster-secret") }}
  {{- $_ = set $given "repository" (dict "url" (printf $url "rekindle") "password" $password) }}
  {{- $_ = set $given "sources" (merge ($given.sources | default dict) (dict "shop" (dict "url" (printf $url "shop") "password" $password))) }}
  {{- $_ = set $given "kafka" (dict "bootstrapServers" (print $trial "-kafka:9092") "tls" (dict "enabled" false) "sasl" dict) }}
{{- end }}
{{- toYaml $given }}
{{- end }}

{{/*
Takes the root and a service. Gives YAML with its "settings", and its "secrets" by their paths in the secrets volume.
*/}}
{{- define "rekindle.configuration" -}}
{{- $root := first . }}
{{- $values := $root.Values }}
{{- $to := include "rekindle.connections" $root | fromYaml }}
{{- $directory := "/etc/rekindle/secrets/" }}
{{- $peers := list }}
{{- range include "rekindle.services" $root | splitList " " }}
  {{- $peers = append $peers (printf "%s-%s-pods:%d" (include "rekindle.name" $root) . (int $values.ports.cluster)) }}
{{- end }}
{{- $settings := dict
  "quarkus.http.host" $values.listenAddress
  "quarkus.http.port" $values.ports.http
  "rekindle.cluster.hand-over" (printf "%ds" (int $values.drain.handOverSeconds))
  "quarkus.shutdown.timeout" (printf "%ds" (int $values.drain.timeoutSeconds))
  "rekindle.cluster.name" $to.cluster.name
  "rekindle.cluster.bind-address" "${POD_IP}"
  "rekindle.cluster.port" $values.ports.cluster
  "rekindle.cluster.peers" (join "," $peers)
  "rekindle.repository.url" (required "Set repository.url, or use values-trial.yaml." $to.repository.url)
  "kafka.bootstrap.servers" (required "Set kafka.bootstrapServers, or use values-trial.yaml." $to.kafka.bootstrapServers) }}
{{- with int $values.resultDisk.sizeGiB }}
  {{- $_ := set $settings "rekindle.results.disk-path" "/var/cache/rekindle" }}
  {{- $_ = set $settings "rekindle.results.disk-size" (printf "%dG" .) }}
{{- end }}
{{- /* Settings that take a reference, as file:/path. */}}
{{- $references := dict "rekindle.cluster.secret" $to.cluster.secret "rekindle.repository.password" $to.repository.password }}
{{- /* Settings that take a path. */}}
{{- $paths := dict }}

{{- range $name, $source := $to.sources }}
  {{- $prefix := printf "rekindle.sources.%s." $name }}
  {{- range $key, $value := merge (dict "url" $source.url "capture-url" $source.captureUrl) ($source.settings | default dict) }}
    {{- if not (kindIs "invalid" $value) }}{{ $_ := set $settings (print $prefix $key) $value }}{{ end }}
  {{- end }}
  {{- $_ := set $references (print $prefix "password") $source.password }}
  {{- $_ = set $references (print $prefix "capture-password") $source.capturePassword }}
{{- end }}

{{- $tls := $to.kafka.tls }}
{{- $sasl := $to.kafka.sasl }}
{{- $protocol := ternary "SSL" "PLAINTEXT" $tls.enabled }}
{{- if and (not $tls.enabled) (or $tls.ca $tls.clientCertificate (eq ($sasl.mechanism | default "") "PLAIN")) }}
  {{- fail "kafka.tls.ca, kafka.tls.clientCertificate and the mechanism PLAIN need kafka.tls.enabled." }}
{{- end }}
{{- range $store, $reference := dict "truststore" $tls.ca "keystore" $tls.clientCertificate }}
  {{- if $reference }}
    {{- $_ := set $settings (printf "kafka.ssl.%s.type" $store) "PEM" }}
    {{- $_ = set $paths (printf "kafka.ssl.%s.location" $store) $reference }}
  {{- end }}
{{- end }}
{{- if or $sasl.mechanism $sasl.username $sasl.password }}
  {{- if not (and $sasl.mechanism $sasl.username $sasl.password) }}
    {{- fail "Give all of kafka.sasl.mechanism, username and password, or none." }}
  {{- end }}
  {{- $protocol = print "SASL_" $protocol }}
  {{- $_ := set $settings "kafka.sasl.mechanism" $sasl.mechanism }}
  {{- $_ = set $settings "rekindle.kafka.username" $sasl.username }}
  {{- $_ = set $references "rekindle.kafka.password" $sasl.password }}
{{- end }}
{{- $_ := set $settings "kafka.security.protocol" $protocol }}

{{- $datasets := $values.datasets }}
{{- if and $datasets.s3.location $datasets.claim }}
  {{- fail "Give datasets.s3.location or datasets.claim, and not both." }}
{{- else if $datasets.s3.location }}
  {{- $_ = set $settings "rekindle.datasets.store" $datasets.s3.location }}
  {{- $_ = set $settings "rekindle.datasets.local-copies" $datasets.localCopies }}
  {{- $_ = set $settings "rekindle.datasets.s3.region" (required "Set datasets.s3.region." $datasets.s3.region) }}
  {{- with $datasets.s3.endpoint }}{{ $_ = set $settings "rekindle.datasets.s3.endpoint" . }}{{ end }}
  {{- if ne (empty $datasets.s3.accessKey) (empty $datasets.s3.secretKey) }}
    {{- fail "Give both datasets.s3.accessKey and secretKey, or neither." }}
  {{- end }}
  {{- with $datasets.s3.accessKey }}{{ $_ = set $settings "rekindle.datasets.s3.access-key" . }}{{ end }}
  {{- $_ = set $references "rekindle.datasets.s3.secret-key" $datasets.s3.secretKey }}
{{- else if $datasets.claim }}
  {{- $_ = set $settings "rekindle.datasets.store" "/var/lib/rekindle/datasets" }}
{{- end }}
{{- if or $datasets.s3.location $datasets.claim }}
  {{- $_ = set $settings "rekindle.datasets.work-directory" "/var/lib/rekindle/work" }}
{{- end }}

{{- if eq (last .) "cache" }}
  {{- $_ = set $references "rekindle.admin-token" $to.adminToken }}
  {{- if $values.tls.secret }}
    {{- $_ = set $paths "rekindle.tls.cert" (dict "secret" $values.tls.secret "key" "tls.crt") }}
    {{- $_ = set $paths "rekindle.tls.key" (dict "secret" $values.tls.secret "key" "tls.key") }}
  {{- else if $values.tls.behindProxy }}
    {{- $_ = set $settings "rekindle.tls.behind-proxy" true }}
  {{- else }}
    {{- fail "Clients would send credentials in clear. Set tls.secret, or tls.behindProxy if an ingress or a mesh terminates TLS." }}
  {{- end }}
  {{- if $values.postgresService.enabled }}{{ $_ = set $settings "rekindle.postgres.port" $values.ports.postgres }}{{ end }}
{{- end }}
{{- with $values.tracing.endpoint }}{{ $_ = set $settings "quarkus.otel.exporter.otlp.endpoint" . }}{{ end }}

{{- $secrets := dict }}
{{- range $scheme, $group := dict "file:" $references "" $paths }}
  {{- range $key, $reference := $group }}
    {{- if $reference }}
      {{- $_ = set $secrets $key $reference }}
      {{- $_ = set $settings $key (print $scheme $directory $key) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $name, $reference := $values.secretFiles }}{{ $_ = set $secrets (print "files/" $name) $reference }}{{ end }}
{{- range $key, $value := $values.settings }}{{ $_ = set $settings $key $value }}{{ end }}
{{- dict "settings" $settings "secrets" $secrets | toYaml }}
{{- end }}

{{/* Takes settings. Numbers go through JSON, which writes a million without an exponent. */}}
{{- define "rekindle.properties" -}}
{{- range $key, $value := . }}
{{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
{{- printf "%s=%s\n" $key ($text | replace "\\" "\\\\" | replace "\n" "\\n" | replace "\r" "\\r") }}
{{- end }}
{{- end }}
