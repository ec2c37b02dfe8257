{{- if .Values.trial.enabled }}
{{- $trial := print (include "rekindle.name" .) "-trial" }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $trial).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $trial }}
  labels: {{- include "rekindle.labels" (list . "") | nindent 4 }}
data:
  {{- range list "admin-token" "cluster-secret" "password" "superuser-password" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 32 | b64enc) | quote }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $trial }}
  labels: {{- include "rekindle.labels" (list . "") | nindent 4 }}
data:
  {{- range list "kafka.sh" "postgres.sh" "shop.sql" }}
  {{ . }}: {{ $.Files.Get (print "files/trial/" .) | toJson }}
  {{- end }}
{{- range $server, $facts := dict "postgres" (dict "port" 5432 "user" 999) "kafka" (dict "port" 9092 "user" 1000) }}
{{- $name := printf "%s-%s" $trial $server }}
{{- $labels := include "rekindle.labels" (list $ (print "trial-" $server)) }}
{{- $selector := include "rekindle.selector" (list $ (print "trial-" $server)) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: {{ $server }}, port: {{ $facts.port }}, targetPort: {{ $server }}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $.Values.trial.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $.Values.trial.storage }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ $facts.user }}
        runAsGroup: {{ $facts.user }}
        fsGroup: {{ $facts.user }}
        {{- /* PostgreSQL refuses a data directory that a later mount has opened to the group. */}}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: {{ $server }}
          image: {{ get $.Values.trial (print $server "Image") | quote }}
          securityContext: {{- toYaml $.Values.securityContext | nindent 12 }}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 1Gi}
          ports:
            - {name: {{ $server }}, containerPort: {{ $facts.port }}}
          readinessProbe:
            tcpSocket: {port: {{ $server }}}
            periodSeconds: 3
          {{- if eq $server "kafka" }}
          command: [sh, /trial/kafka.sh, {{ $name }}]
          {{- else }}
          args: [-c, wal_level=logical]
          env:
            - {name: PGDATA, value: /data/postgres}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ $trial }}, key: superuser-password}
            - name: TRIAL_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ $trial }}, key: password}
          {{- end }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scripts, mountPath: /trial, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if eq $server "postgres" }}
            - {name: scripts, mountPath: /docker-entrypoint-initdb.d/postgres.sh, subPath: postgres.sh, readOnly: true}
            - {name: tmp, mountPath: /var/run/postgresql, subPath: run}
            {{- end }}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: {{ $name }}}
        - name: scripts
          configMap: {name: {{ $trial }}}
        - name: tmp
          emptyDir: {}
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ $facts.port }}}]
      from:
        - podSelector:
            matchLabels: {{- include "rekindle.selector" (list $ "") | nindent 14 }}
{{- end }}
{{- end }}
{{- end }}
