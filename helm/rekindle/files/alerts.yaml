# The chart fills in the labels of the release's own series.
rules:
  - alert: RekindleWrongAnswer
    # The second half catches a counter that is first seen above zero.
    expr: >-
      sum by (namespace, source) (
      increase(rekindle_audit_comparisons_total{RELEASE,outcome="mismatch"}[1h]) > 0
      or (rekindle_audit_comparisons_total{RELEASE,outcome="mismatch"} > 0
      unless rekindle_audit_comparisons_total{RELEASE,outcome="mismatch"} offset 1h))
    labels: {severity: critical}
    annotations:
      summary: A cached result of {{ $labels.source }} differed from the source's.
      description: The source's cache was emptied, and an Exclusion in the catalog keeps that query uncached and says why.

  - alert: RekindleDown
    expr: absent(rekindle_reads_waiting{RELEASE})
    for: 2m
    labels: {severity: critical}
    annotations:
      summary: No cache-service pod answers.
      description: Clients get no answers, or Prometheus cannot reach the pods.

  - alert: RekindleRightsUnconfirmed
    expr: rekindle_catalog_confirmed{RELEASE} == 0
    for: 1m
    labels: {severity: critical}
    annotations:
      summary: "{{ $labels.pod }} cannot reach the repository."
      description: It refuses everyone but the configured administrator.

  - alert: RekindleRequestsFailing
    expr: >-
      sum by (namespace) (rate(rekindle_errors_total{RELEASE,code=~"internal|overloaded|source-busy|source-unavailable"}[5m]))
      / sum by (namespace) (rate(rekindle_errors_total{RELEASE}[5m]) or rate(rekindle_reads_seconds_count{RELEASE}[5m]))
      > 0.05
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: "{{ $value | humanizePercentage }} of requests fail through no fault of their own."
      description: The label "code" of rekindle_errors_total says whether Rekindle or a source is at its limit or down.

  - alert: RekindleNotCaching
    expr: min by (namespace, source) (avg_over_time(rekindle_tracking{RELEASE}[5m])) < 0.5
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: Queries on {{ $labels.source }} are passing through uncached.
      description: Answers are right, but the source takes the whole load. "rekindle doctor" names the cause.

  - alert: RekindleStreamRestarting
    expr: sum by (namespace, source) (increase(rekindle_epochs_total{RELEASE}[30m])) > 5
    labels: {severity: warning}
    annotations:
      summary: The change stream of {{ $labels.source }} keeps starting again.
      description: Each start empties that source's cache. The log of invalidation-service says why.

  - alert: RekindleSourceSaturated
    expr: max by (namespace, source) (min_over_time(rekindle_pool_waiting{RELEASE}[5m])) > 0
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: Queries are always waiting for a connection to {{ $labels.source }}.
      description: Raise its pool size if the source can take more, or find the queries that are not cached.

  - alert: RekindleClusterSplit
    expr: min by (namespace) (rekindle_cluster_members{RELEASE}) < count by (namespace) (rekindle_cluster_members{RELEASE})
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Some pods do not see all of the others.
      description: They share no results. Check the network policies, and that every pod has the same cluster secret.

  - alert: RekindlePodUnreachable
    expr: up{RELEASE} == 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: "{{ $labels.pod }} does not answer."
      description: The service's other pods carry on.

  - alert: RekindleDeadLetters
    expr: sum by (namespace) (increase(rekindle_dead_letters_total{RELEASE}[15m])) > 0
    labels: {severity: info}
    annotations:
      summary: Records on Rekindle's topics could not be read.
      description: Each dropped all that it could concern. The dead-letters topic has them, with the reason.
