# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# With no series of queues, the other alerts are silent whatever happens. These say so.
groups:
  - name: yarn-health
    rules:
      - alert: YarnScrapeFailed
        expr: up{job=~"yarn.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is down, or refuses Prometheus; see the target's error"
      # It fires too if no ResourceManager can be scraped.
      - alert: YarnNoActiveResourceManager
        expr: |
          group by (job) (up{job=~"yarn.*"} or yarn_resourcemanager_active)
          unless on (job) yarn_resourcemanager_active == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No ResourceManager of {{ $labels.job }} is known to be active"
      # A standby may still hold rows from when it was active.
      - alert: YarnUsageHistoryStoreDown
        expr: yarn_usage_history_store_down == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot store usage history; see its log"
