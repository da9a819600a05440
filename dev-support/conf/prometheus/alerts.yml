# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
groups:
  - name: yarn-queues
    rules:
      # Starved, as docs/guarantees.md defines it, for nine tenths of the time. The age keeps quiet
      # a queue that always wants something, and always gets it soon.
      - alert: YarnQueueStarved
        expr: |
          max by (job, queue) (rate(yarn_queue_starved_seconds_total[5m])) > 0.9
          and on (job, queue) yarn_queue_oldest_pending_request_age_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} waits for containers while below its guarantee"
      - alert: YarnPreemptionStorm
        expr: sum by (job, queue) (increase(yarn_queue_preempted_containers_total[10m])) > 200
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} lost over 200 containers in 10 minutes"
      # Lost memory-seconds a second, against the memory held on average.
      - alert: YarnQueueLosesMuchWork
        expr: |
          sum by (job, queue) (
            rate(yarn_queue_preempted_memory_byte_seconds_total[1h])
            + rate(yarn_queue_lost_with_master_memory_byte_seconds_total[1h])
          )
          / (sum by (job, queue) (avg_over_time(yarn_queue_allocated_memory_bytes[1h])) > 0)
          > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} loses over a fifth of its work to preemption"
      - alert: YarnUsageHookErrors
        expr: yarn_usage_hook_errors_total > 0
        labels: {severity: warning}
        annotations:
          summary: "Queue metrics on {{ $labels.instance }} may be low; see its log"
