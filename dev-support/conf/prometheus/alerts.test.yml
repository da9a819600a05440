# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a queue that is starved for long fires, in any partition, and no other that waits
    interval: 1m
    input_series:
      - {series: 'yarn_queue_oldest_pending_request_age_seconds{job="yarn",queue="root.starved"}', values: '0+60x20'}
      - {series: 'yarn_queue_starved_seconds_total{job="yarn",queue="root.starved"}', values: '0x20'}
      - {series: 'yarn_queue_starved_seconds_total{job="yarn",queue="root.starved",partition="ssd"}', values: '0+60x20'}
      # It holds all the vcores, and little of its memory.
      - {series: 'yarn_queue_oldest_pending_request_age_seconds{job="yarn",queue="root.busy"}', values: '0+60x20'}
      - {series: 'yarn_queue_starved_seconds_total{job="yarn",queue="root.busy"}', values: '0x20'}
      - {series: 'yarn_queue_allocated_memory_bytes{job="yarn",queue="root.busy"}', values: '10x20'}
      - {series: 'yarn_queue_guaranteed_memory_bytes{job="yarn",queue="root.busy"}', values: '100x20'}
      - {series: 'yarn_queue_pending_memory_bytes{job="yarn",queue="root.busy"}', values: '50x20'}
      - {series: 'yarn_queue_oldest_pending_request_age_seconds{job="yarn",queue="root.now-and-then"}', values: '0+60x20'}
      - {series: 'yarn_queue_starved_seconds_total{job="yarn",queue="root.now-and-then"}', values: '0+20x20'}
      - {series: 'yarn_queue_oldest_pending_request_age_seconds{job="yarn",queue="root.served-soon"}', values: '2x20'}
      - {series: 'yarn_queue_starved_seconds_total{job="yarn",queue="root.served-soon"}', values: '0+60x20'}
    alert_rule_test:
      - {eval_time: 9m, alertname: YarnQueueStarved, exp_alerts: []}
      - eval_time: 12m
        alertname: YarnQueueStarved
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, queue: root.starved}
            exp_annotations: {summary: root.starved waits for containers while below its guarantee}
  - name: a storm fires, and a trickle or a restart does not
    interval: 1m
    input_series:
      - {series: 'yarn_queue_preempted_containers_total{job="yarn",queue="root.storm"}', values: '0+30x20'}
      - {series: 'yarn_queue_preempted_containers_total{job="yarn",queue="root.trickle"}', values: '0+5x20'}
      - {series: 'yarn_queue_preempted_containers_total{job="yarn",queue="root.restarted"}', values: '9000x9 0x10'}
    alert_rule_test:
      - eval_time: 18m
        alertname: YarnPreemptionStorm
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, queue: root.storm}
            exp_annotations: {summary: root.storm lost over 200 containers in 10 minutes}
  - name: three tenths of the work lost fires, and one tenth does not
    interval: 1m
    input_series:
      - {series: 'yarn_queue_preempted_memory_byte_seconds_total{job="yarn",queue="root.much"}', values: '0+900x90'}
      - {series: 'yarn_queue_lost_with_master_memory_byte_seconds_total{job="yarn",queue="root.much"}', values: '0+900x90'}
      - {series: 'yarn_queue_allocated_memory_bytes{job="yarn",queue="root.much"}', values: '100x90'}
      - {series: 'yarn_queue_preempted_memory_byte_seconds_total{job="yarn",queue="root.little"}', values: '0+600x90'}
      - {series: 'yarn_queue_lost_with_master_memory_byte_seconds_total{job="yarn",queue="root.little"}', values: '0+0x90'}
      - {series: 'yarn_queue_allocated_memory_bytes{job="yarn",queue="root.little"}', values: '100x90'}
    alert_rule_test:
      - eval_time: 85m
        alertname: YarnQueueLosesMuchWork
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, queue: root.much}
            exp_annotations: {summary: root.much loses over a fifth of its work to preemption}
  - name: one fault of ours fires
    interval: 1m
    input_series:
      - {series: 'yarn_usage_hook_errors_total{job="yarn",instance="rm1"}', values: '0 0 1 1'}
    alert_rule_test:
      - {eval_time: 1m, alertname: YarnUsageHookErrors, exp_alerts: []}
      - eval_time: 3m
        alertname: YarnUsageHookErrors
        exp_alerts:
          - exp_labels: {severity: warning, job: yarn, instance: rm1}
            exp_annotations: {summary: Queue metrics on rm1 may be low; see its log}
