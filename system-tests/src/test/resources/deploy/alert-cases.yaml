# For "promtool test rules". The release is "rekindle" in the namespace "data".
rule_files: [rules.json]
evaluation_interval: 1m
tests:
  - name: a healthy release raises nothing, whatever its neighbour does
    interval: 1m
    input_series:
      - {series: 'up{namespace="data",job="rekindle-cache-pods"}', values: 1+0x30}
      - {series: 'rekindle_reads_waiting{namespace="data",job="rekindle-cache-pods"}', values: 0+0x30}
      - {series: 'rekindle_reads_seconds_count{namespace="data",job="rekindle-cache-pods",outcome="hit"}', values: 0+100x30}
      - {series: 'rekindle_errors_total{namespace="data",job="rekindle-cache-pods",code="query-rejected"}', values: 0+50x30}
      - {series: 'rekindle_errors_total{namespace="data",job="rekindle-cache-pods",code="overloaded"}', values: 0+1x30}
      - {series: 'rekindle_tracking{namespace="data",job="rekindle-cache-pods",source="shop"}', values: 1+0x24 0 1+0x4}
      - {series: 'rekindle_catalog_confirmed{namespace="data",job="rekindle-cache-pods"}', values: 1+0x30}
      - {series: 'rekindle_cluster_members{namespace="data",job="rekindle-cache-pods"}', values: 2+0x30}
      - {series: 'rekindle_cluster_members{namespace="data",job="rekindle-loader-pods"}', values: 2+0x30}
      - {series: 'rekindle_epochs_total{namespace="data",job="rekindle-invalidation-pods",source="shop"}', values: 1+0x15 2+0x14}
      - {series: 'rekindle_audit_comparisons_total{namespace="data",job="rekindle-cache-pods",source="shop",outcome="inconclusive"}', values: 0+1x30}
      - {series: 'rekindle_tracking{namespace="data",job="other-rekindle-cache-pods",source="shop"}', values: 0+0x30}
    promql_expr_test:
      - {expr: 'ALERTS', eval_time: 30m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{namespace="data",job="rekindle-cache-pods"}', values: 0+0x30}
      - {series: 'rekindle_errors_total{namespace="data",job="rekindle-cache-pods",code="source-unavailable"}', values: 0+9x30}
      - {series: 'rekindle_tracking{namespace="data",job="rekindle-cache-pods",source="shop"}', values: 0+0x30}
      - {series: 'rekindle_pool_waiting{namespace="data",job="rekindle-cache-pods",source="shop"}', values: 3+0x30}
      - {series: 'rekindle_catalog_confirmed{namespace="data",job="rekindle-cache-pods"}', values: 0+0x30}
      - {series: 'rekindle_cluster_members{namespace="data",job="rekindle-cache-pods"}', values: 1+0x30}
      - {series: 'rekindle_cluster_members{namespace="data",job="rekindle-loader-pods"}', values: 1+0x30}
      - {series: 'rekindle_epochs_total{namespace="data",job="rekindle-invalidation-pods",source="shop"}', values: 1+1x30}
      - {series: 'rekindle_dead_letters_total{namespace="data",job="rekindle-invalidation-pods"}', values: 0+0x25 1+0x4}
      - {series: 'rekindle_audit_comparisons_total{namespace="data",job="rekindle-cache-pods",source="shop",outcome="mismatch"}', values: _x20 1+0x9}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RekindleWrongAnswer"}', value: 1}
          - {labels: '{alertname="RekindleDown"}', value: 1}
          - {labels: '{alertname="RekindleRightsUnconfirmed"}', value: 1}
          - {labels: '{alertname="RekindleRequestsFailing"}', value: 1}
          - {labels: '{alertname="RekindleNotCaching"}', value: 1}
          - {labels: '{alertname="RekindleStreamRestarting"}', value: 1}
          - {labels: '{alertname="RekindleSourceSaturated"}', value: 1}
          - {labels: '{alertname="RekindleClusterSplit"}', value: 1}
          - {labels: '{alertname="RekindlePodUnreachable"}', value: 1}
          - {labels: '{alertname="RekindleDeadLetters"}', value: 1}
