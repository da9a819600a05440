# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# Rules for the Prometheus JMX exporter. Add to YARN_RESOURCEMANAGER_OPTS:
#   -javaagent:/path/to/jmx_prometheus_javaagent.jar=9404:/path/to/jmx-exporter.yml
# A bean's name does not say whether its queue is a leaf, so parents are exported too. Sum over one
# depth, or use /ws/v1/cluster/usage/metrics, which has leaves only. Depths above 6 are left out.
lowercaseOutputName: true
includeObjectNames:
  - "Hadoop:service=ResourceManager,name=QueueMetrics,*"
  - "Hadoop:service=ResourceManager,name=QueueUsage"
excludeObjectNames:
  - "Hadoop:service=ResourceManager,name=QueueMetrics,user=*,*"
rules:
  - pattern: 'name=QueueUsage><>HookErrors'
    name: yarn_jmx_usage_hook_errors
    type: COUNTER
  - pattern: 'name=QueueMetrics, q0=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$2
    labels: {queue: '$1', depth: '0'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$3
    labels: {queue: '$1.$2', depth: '1'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+), q2=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$4
    labels: {queue: '$1.$2.$3', depth: '2'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+), q2=([^,]+), q3=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$5
    labels: {queue: '$1.$2.$3.$4', depth: '3'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+), q2=([^,]+), q3=([^,]+), q4=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$6
    labels: {queue: '$1.$2.$3.$4.$5', depth: '4'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+), q2=([^,]+), q3=([^,]+), q4=([^,]+), q5=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$7
    labels: {queue: '$1.$2.$3.$4.$5.$6', depth: '5'}
    cache: true
  - pattern: 'name=QueueMetrics, q0=([^,]+), q1=([^,]+), q2=([^,]+), q3=([^,]+), q4=([^,]+), q5=([^,]+), q6=([^,]+)><>(?!tag)([^:]+)'
    attrNameSnakeCase: true
    name: yarn_jmx_queue_$8
    labels: {queue: '$1.$2.$3.$4.$5.$6.$7', depth: '6'}
    cache: true
