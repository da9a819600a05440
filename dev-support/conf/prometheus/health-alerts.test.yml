# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# promtool test rules health-alerts.test.yml
rule_files: [health-alerts.yml]
tests:
  - name: a target that has never answered, as behind SPNEGO, and no other job's
    interval: 1m
    input_series:
      - {series: 'up{job="yarn-eu",instance="rm1"}', values: '0x10'}
      - {series: 'up{job="database",instance="db1"}', values: '0x10'}
    alert_rule_test:
      - {eval_time: 4m, alertname: YarnScrapeFailed, exp_alerts: []}
      - eval_time: 6m
        alertname: YarnScrapeFailed
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn-eu, instance: rm1}
            exp_annotations: {summary: "rm1 is down, or refuses Prometheus; see the target's error"}
      - eval_time: 6m
        alertname: YarnNoActiveResourceManager
        exp_alerts:
          - exp_labels: {severity: critical, job: yarn-eu}
            exp_annotations: {summary: "No ResourceManager of yarn-eu is known to be active"}
  - name: a failover is no alert, but two standbys are, whatever another cluster does
    interval: 1m
    input_series:
      - {series: 'yarn_resourcemanager_active{job="eu",instance="rm1"}', values: '1 1 0 0x12'}
      - {series: 'yarn_resourcemanager_active{job="eu",instance="rm2"}', values: '0 0 0 1x4 0x7'}
      - {series: 'yarn_resourcemanager_active{job="us",instance="rm3"}', values: '1x15'}
    alert_rule_test:
      - {eval_time: 2m, alertname: YarnNoActiveResourceManager, exp_alerts: []}
      - {eval_time: 7m, alertname: YarnNoActiveResourceManager, exp_alerts: []}
      - eval_time: 11m
        alertname: YarnNoActiveResourceManager
        exp_alerts:
          - exp_labels: {severity: critical, job: eu}
            exp_annotations: {summary: "No ResourceManager of eu is known to be active"}
  - name: only a lasting outage of the store
    interval: 1m
    input_series:
      - {series: 'yarn_usage_history_store_down{job="yarn",instance="rm1"}', values: '0 1x15'}
      - {series: 'yarn_usage_history_store_down{job="yarn",instance="rm2"}', values: '0x8 1x7'}
    alert_rule_test:
      - eval_time: 12m
        alertname: YarnUsageHistoryStoreDown
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, instance: rm1}
            exp_annotations: {summary: "rm1 cannot store usage history; see its log"}
