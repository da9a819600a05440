# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# List both ResourceManagers of an HA pair, and give each cluster a job of its own.
rule_files:
  - alerts.yml
scrape_configs:
  - job_name: yarn
    metrics_path: /ws/v1/cluster/usage/metrics
    static_configs:
      - targets: ["localhost:8088"]
