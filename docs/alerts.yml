# Example Prometheus rules. The `action` of each says what to do; its commands are those of `oborotka`.
# Every process reports the same installation-wide gauges, so they are combined with max, never sum.
# They assume one installation, scraped under jobs whose names begin with "oborotka".
groups:
  - name: oborotka
    rules:
      - alert: OborotkaProcessDown
        expr: up{job=~"oborotka.*"} == 0 or absent(up{job=~"oborotka.*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          action: "Read the end of its log, and start it again."
      - alert: OborotkaServiceDown
        expr: min by (service) (oborotka_service_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A process cannot reach {{ $labels.service }}"
          action: "Mend what `status` names. Files go on by themselves."
      - alert: OborotkaAgentMissing
        expr: max by (agent) (oborotka_consumer_members) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.agent }} agent is running"
          action: "Start a worker with it, or set your own parser's group."
      - alert: OborotkaAgentStalled
        expr: max by (agent) (oborotka_agent_stalled_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.agent }} agent has been failing for {{ $value | humanizeDuration }}"
          action: "`status` names the file and the error. Mend the service, or roll the release back."
      - alert: OborotkaOutboxStalled
        expr: max(oborotka_outbox_oldest_seconds) > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Messages have waited {{ $value | humanizeDuration }} to leave for Kafka"
          action: "Mend Kafka, or run `outbox`. Nothing is lost meanwhile."
      - alert: OborotkaFileUnfinished
        expr: max(oborotka_oldest_unfinished_file_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A file has been in work for {{ $value | humanizeDuration }}"
          action: "`verify --no-rows` says whether it is queued or stuck."
      - alert: OborotkaQueueBehind
        expr: max by (agent) (min_over_time(oborotka_consumer_lag[15m])) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.agent }} agent stays at least {{ $value }} messages behind"
          action: "If the lag falls, wait or add workers. Otherwise read that agent's log."
      - alert: OborotkaDeadLetters
        expr: max(oborotka_dead_letters) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} message(s) could not be processed"
          action: "Read `oborotka dlq list`, and see Dead letters in operations.md."
      - alert: OborotkaStageFailing
        expr: sum by (stage, kind) (rate(oborotka_stage_failures_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.stage }} agent keeps meeting an {{ $labels.kind }}"
          action: "Read the worker's log."
      - alert: OborotkaMappingSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(oborotka_stage_seconds_bucket{stage="mapper"}[15m]))) > 30
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One file in twenty takes over {{ $value | humanizeDuration }} to map"
          action: "Look for lock waits, a slow disk, a replay or large files."
      - alert: OborotkaManyFilesFail
        expr: max(delta(oborotka_files{status="ERROR"}[30m])) > 20
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize }} files have failed in half an hour"
          action: "Mend the cause in their `error_code`, then retry them, or run `replay --recognize --since TIME`."
      - alert: OborotkaApiErrors
        # An operation's first 500 starts a new series, which has no increase yet.
        expr: >-
          sum by (operation) (
            increase(oborotka_http_request_seconds_count{status="500"}[5m]) > 0
            or (oborotka_http_request_seconds_count{status="500"}
                unless oborotka_http_request_seconds_count{status="500"} offset 5m))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.operation }} answers 500"
          action: "A fault of ours. The API's log has the traceback."
