# Every orchestrator reports the same gauges, hence each max.
groups:
  - name: tercet
    rules:
      - alert: TercetNoOrchestrator
        expr: absent(tercet_ready{role="orchestrator"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No orchestrator is ready, so no run moves. Check NATS first."

      - alert: TercetNoWorkers
        expr: max by (role) (tercet_workers) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No {{ $labels.role }} is running."

      - alert: TercetSpecialistMissing
        expr: max(tercet_unserved_tasks) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Steps wait for a specialist that has no executor. Try: tercet status"

      - alert: TercetNotReady
        expr: tercet_ready == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.role }} at {{ $labels.instance }} cannot consume. Its /readyz says why."

      - alert: TercetBacklogStuck
        expr: max by (role) (tercet_backlog) > 0 unless sum by (role) (increase(tercet_queue_wait_count[10m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "Work for the {{ $labels.role }} is queued, and none is being taken. Try: tercet status"

      - alert: TercetSlowQueue
        expr: histogram_quantile(0.95, sum by (role, le) (rate(tercet_queue_wait_bucket[10m]))) > 60
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Work waits over a minute for a {{ $labels.role }}. Add workers."

      - alert: TercetRunsFailing
        expr: sum(increase(tercet_runs_total{status="failed"}[1h])) / (sum(increase(tercet_runs_total[1h])) >= 10) > 0.2
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Over a fifth of the last hour's runs failed. Try: tercet list"

      - alert: TercetDeadLetters
        expr: max(tercet_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Some messages could not be handled. Try: tercet dead"

      - alert: TercetInboxNeverEmpty
        expr: max(tercet_open_requests) > 0
        for: 8h
        labels: { severity: info }
        annotations:
          summary: "Requests have been waiting for a person all day. Try: tercet inbox"

      - alert: TercetWebhookFailing
        expr: max(tercet_unsent_notices) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "A webhook is not taking its calls. The orchestrator's log names it."

      - alert: TercetClockSkew
        expr: abs(tercet_clock_skew) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The clock of the {{ $labels.role }} at {{ $labels.instance }} differs from that of NATS. Try: tercet doctor"

      - alert: TercetSpendHigh
        expr: sum(increase(tercet_cost_usd_total[1h])) > 100
        labels: { severity: warning }
        annotations:
          summary: "Model calls cost over $100 in the last hour."
