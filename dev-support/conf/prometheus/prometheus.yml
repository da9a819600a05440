# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# List both ResourceManagers of an HA pair, and give each cluster a job of its own. Start each
# job's name with "yarn", by which health-alerts.yml knows a target that has never answered.
rule_files:
  - alerts.yml
  - health-alerts.yml
scrape_configs:
  - job_name: yarn
    metrics_path: /queue_metrics
    static_configs:
      - targets: ["localhost:8088"]
