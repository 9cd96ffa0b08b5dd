# Example Prometheus rules. operations.md says what to do on each.
# Every process reports the same installation-wide gauges, so they are combined with max, never sum.
# They assume one installation, scraped under jobs whose names begin with "oborotka".
groups:
  - name: oborotka
    rules:
      - alert: OborotkaProcessDown
        expr: up{job=~"oborotka.*"} == 0 or absent(up{job=~"oborotka.*"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer"}
      - alert: OborotkaServiceDown
        expr: min by (service) (oborotka_service_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A process cannot reach {{ $labels.service }}"}
      - alert: OborotkaAgentMissing
        expr: max by (agent) (oborotka_consumer_members) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No {{ $labels.agent }} agent is running"}
      - alert: OborotkaAgentStalled
        expr: max by (agent) (oborotka_agent_stalled_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The {{ $labels.agent }} agent has been failing for {{ $value | humanizeDuration }}"}
      - alert: OborotkaOutboxStalled
        expr: max(oborotka_outbox_oldest_seconds) > 120
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Messages have waited {{ $value | humanizeDuration }} to leave for Kafka"}
      - alert: OborotkaFileUnfinished
        expr: max(oborotka_oldest_unfinished_file_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A file has been in work for {{ $value | humanizeDuration }}"}
      - alert: OborotkaQueueBehind
        expr: max by (agent) (min_over_time(oborotka_consumer_lag[15m])) > 100
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.agent }} agent stays at least {{ $value }} messages behind"}
      - alert: OborotkaDeadLetters
        expr: max(oborotka_dead_letters) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} message(s) could not be processed"}
      - alert: OborotkaStageFailing
        expr: sum by (stage, kind) (rate(oborotka_stage_failures_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.stage }} agent keeps meeting an {{ $labels.kind }}"}
      - alert: OborotkaMappingSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(oborotka_stage_seconds_bucket{stage="mapper"}[15m]))) > 30
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "One file in twenty takes over {{ $value | humanizeDuration }} to map"}
      - alert: OborotkaManyFilesFail
        expr: max(delta(oborotka_files{status="ERROR"}[30m])) > 20
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanize }} files have failed in half an hour"}
      - alert: OborotkaApiErrors
        # An operation's first 500 starts a new series, which has no increase yet.
        expr: >-
          sum by (operation) (
            increase(oborotka_http_request_seconds_count{status="500"}[5m]) > 0
            or (oborotka_http_request_seconds_count{status="500"}
                unless oborotka_http_request_seconds_count{status="500"} offset 5m))
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.operation }} answers 500"}
