# Grafana's model. The chart lays out the panels, three to a row, and fills in the labels of the release's own series.
schemaVersion: 39
tags: [rekindle]
refresh: 30s
time: {from: now-3h, to: now}
templating:
  list:
    - {name: datasource, label: Prometheus, type: datasource, query: prometheus}
panels:
  - title: Share of reads from the cache
    fieldConfig: {defaults: {unit: percentunit, min: 0}}
    targets:
      - refId: A
        expr: >-
          sum by (source) (rate(rekindle_reads_seconds_count{RELEASE,outcome=~"hit|stale"}[$__rate_interval]))
          / sum by (source) (rate(rekindle_reads_seconds_count{RELEASE}[$__rate_interval]))
        legendFormat: "{{source}}"
  - title: Reads
    fieldConfig: {defaults: {unit: reqps, min: 0}}
    targets:
      - refId: A
        expr: sum by (outcome) (rate(rekindle_reads_seconds_count{RELEASE}[$__rate_interval]))
        legendFormat: "{{outcome}}"
  - title: Time to answer, 95th percentile
    fieldConfig: {defaults: {unit: s, min: 0}}
    targets:
      - refId: A
        expr: histogram_quantile(0.95, sum by (outcome, le) (rate(rekindle_reads_seconds_bucket{RELEASE}[$__rate_interval])))
        legendFormat: "{{outcome}}"
  - title: Why reads bypass the cache
    fieldConfig: {defaults: {unit: reqps, min: 0}}
    targets:
      - refId: A
        expr: sum by (reason) (rate(rekindle_reads_seconds_count{RELEASE,outcome="bypass"}[$__rate_interval]))
        legendFormat: "{{reason}}"
  - title: Errors
    fieldConfig: {defaults: {unit: reqps, min: 0}}
    targets:
      - refId: A
        expr: sum by (code) (rate(rekindle_errors_total{RELEASE}[$__rate_interval]))
        legendFormat: "{{code}}"
  - title: Oldest watermark
    fieldConfig: {defaults: {unit: s, min: 0}}
    targets:
      - refId: A
        expr: max by (source) (rekindle_watermark_age_seconds{RELEASE})
        legendFormat: "{{source}}"
  - title: Share of pods that may serve hits
    fieldConfig: {defaults: {unit: percentunit, min: 0}}
    targets:
      - refId: A
        expr: avg by (source) (rekindle_tracking{RELEASE})
        legendFormat: "{{source}}"
  - title: Admissions and drops
    fieldConfig: {defaults: {unit: ops, min: 0}}
    targets:
      - refId: A
        expr: sum by (status) (rate(rekindle_verdicts_total{RELEASE}[$__rate_interval]))
        legendFormat: "{{status}}"
  - title: Warmings
    fieldConfig: {defaults: {unit: ops, min: 0}}
    targets:
      - refId: A
        expr: sum by (outcome) (rate(rekindle_warmings_total{RELEASE}[$__rate_interval]))
        legendFormat: "{{outcome}}"
  - title: Queries sent to sources
    fieldConfig: {defaults: {unit: reqps, min: 0}}
    targets:
      - refId: A
        expr: sum by (source) (rate(rekindle_source_queries_total{RELEASE}[$__rate_interval]))
        legendFormat: "{{source}}"
  - title: Source connections
    fieldConfig: {defaults: {unit: short, min: 0}}
    targets:
      - refId: A
        expr: sum by (source) (rekindle_pool_running{RELEASE})
        legendFormat: "{{source}} running"
      - refId: B
        expr: sum by (source) (rekindle_pool_waiting{RELEASE})
        legendFormat: "{{source}} waiting"
  - title: Results
    fieldConfig: {defaults: {unit: short, min: 0}}
    targets:
      - refId: A
        expr: sum(rekindle_results_stored{RELEASE})
        legendFormat: copies stored
      - refId: B
        expr: sum(rekindle_tickets{RELEASE})
        legendFormat: watched
  - title: Hits checked at the source, in the last hour
    fieldConfig: {defaults: {unit: short, min: 0}}
    targets:
      - refId: A
        expr: sum by (outcome) (increase(rekindle_audit_comparisons_total{RELEASE}[1h]))
        legendFormat: "{{outcome}}"
  - title: Shadow reads
    fieldConfig: {defaults: {unit: reqps, min: 0}}
    targets:
      - refId: A
        expr: sum by (source, outcome) (rate(rekindle_shadow_reads_total{RELEASE}[$__rate_interval]))
        legendFormat: "{{source}} {{outcome}}"
  - title: Clients
    fieldConfig: {defaults: {unit: short, min: 0}}
    targets:
      - refId: A
        expr: sum(rekindle_postgres_connections{RELEASE})
        legendFormat: PostgreSQL connections
      - refId: B
        expr: sum(rekindle_watches{RELEASE})
        legendFormat: watches
      - refId: C
        expr: sum(rekindle_reads_waiting{RELEASE})
        legendFormat: waiting reads
  - title: Members that each pod sees
    fieldConfig: {defaults: {unit: short, min: 0}}
    targets:
      - refId: A
        expr: rekindle_cluster_members{RELEASE}
        legendFormat: "{{pod}}"
  - title: Heap
    fieldConfig: {defaults: {unit: bytes, min: 0}}
    targets:
      - refId: A
        expr: sum by (pod) (jvm_memory_used_bytes{RELEASE,area="heap"})
        legendFormat: "{{pod}}"
  - title: CPU
    fieldConfig: {defaults: {unit: percentunit, min: 0}}
    targets:
      - refId: A
        expr: process_cpu_usage{RELEASE}
        legendFormat: "{{pod}}"
