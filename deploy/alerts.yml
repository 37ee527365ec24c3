# Prometheus alert rules for cuzk4j. Add this file to rule_files, and scrape each daemon as the job "cuzk4j".
groups:
  - name: cuzk4j
    rules:
      - alert: CuzkDown
        expr: up{job="cuzk4j"} == 0 or cuzk_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is not serving."

      # Curio downloads parameters in the background, so a new host fires this until they are there.
      - alert: CuzkCircuitUnavailable
        expr: cuzk_circuit_unavailable == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot serve {{ $labels.circuit }}. cuzk4j status has the reason."

      # A block is due within a 30-second epoch, so a slow one is over before a scrape sees it running.
      - alert: CuzkWinningPostLate
        expr: >-
          increase(cuzk_proof_duration_seconds_count{proof_kind="winning_post"}[15m])
            > ignoring (le) increase(cuzk_proof_duration_seconds_bucket{proof_kind="winning_post", le=~"5|5.0"}[15m])
          or cuzk_oldest_job_age_seconds{proof_kind="winning_post"} > 5
        labels: { severity: critical }
        annotations:
          summary: "A WinningPoSt took over 5 seconds on {{ $labels.instance }}."

      # A deadline is open for 30 minutes.
      - alert: CuzkWindowPostLate
        expr: cuzk_oldest_job_age_seconds{proof_kind="window_post"} > 300
        labels: { severity: critical }
        annotations:
          summary: "A WindowPoSt has been unfinished for over 5 minutes on {{ $labels.instance }}."

      - alert: CuzkPostFailed
        expr: increase(cuzk_failures_total{proof_kind=~"window_post|winning_post"}[30m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "A {{ $labels.proof_kind }} failed on {{ $labels.instance }}; the cause is: {{ $labels.cause }}."

      - alert: CuzkPostLost
        expr: increase(cuzk_requests_total{proof_kind=~"window_post|winning_post", outcome=~"refused|cancelled"}[30m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "A {{ $labels.proof_kind }} was {{ $labels.outcome }} on {{ $labels.instance }}."

      - alert: CuzkDamagedSectors
        expr: increase(cuzk_damaged_sectors_total[1h]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} was sent damaged sectors. Its status page and log have their numbers."

      - alert: CuzkCardOut
        expr: cuzk_card_up == 0
        labels: { severity: critical }
        annotations:
          summary: "Card {{ range printf `cuzk_card_info{instance=%q,card=%q}` $labels.instance $labels.card | query }}{{ .Labels.label }}{{ else }}{{ $labels.card }}{{ end }} of {{ $labels.instance }} is out of service."

      - alert: CuzkCardFaults
        expr: increase(cuzk_card_faults_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Card {{ range printf `cuzk_card_info{instance=%q,card=%q}` $labels.instance $labels.card | query }}{{ .Labels.label }}{{ else }}{{ $labels.card }}{{ end }} of {{ $labels.instance }} gave a wrong answer or an error."

      - alert: CuzkCardMemoryTaken
        expr: cuzk_card_waiting_for_memory == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Work on {{ $labels.instance }} waits for memory that another process holds on card {{ range printf `cuzk_card_info{instance=%q,card=%q}` $labels.instance $labels.card | query }}{{ .Labels.label }}{{ else }}{{ $labels.card }}{{ end }}."

      - alert: CuzkPreparedKeyPassedOver
        expr: cuzk_prepared_key_passed_over == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} proves {{ $labels.circuit }} more slowly, since its prepared key is unusable."

      # Curio gives up on a waiting sector after 30 minutes.
      - alert: CuzkPausedLong
        expr: cuzk_sealing_paused == 1
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: "Sealing has been paused for over 20 minutes on {{ $labels.instance }}."

      - alert: CuzkRequestsRefused
        expr: increase(cuzk_requests_total{outcome="refused"}[30m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refused a {{ $labels.proof_kind }}. cuzk4j jobs has the reason."

      - alert: CuzkLinesLost
        expr: increase(cuzk_lost_lines_total[30m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.sink }} of {{ $labels.instance }} is blocked, and loses lines."

      - alert: CuzkQueueGrowing
        expr: cuzk_queue_depth > 20 and deriv(cuzk_queue_depth[15m]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The queue of {{ $labels.instance }} keeps growing."

      # Curio gives up after 30 minutes.
      - alert: CuzkSealingLate
        expr: cuzk_oldest_job_age_seconds{proof_kind=~"porep_c2|snap_update"} > 1200
        labels: { severity: warning }
        annotations:
          summary: "A {{ $labels.proof_kind }} has been unfinished for over 20 minutes on {{ $labels.instance }}."
