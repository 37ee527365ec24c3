# Run with: promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a healthy daemon raises nothing
    interval: 1m
    input_series:
      - { series: 'cuzk_proof_duration_seconds_count{proof_kind="winning_post"}', values: 0+1x60 }
      - { series: 'cuzk_proof_duration_seconds_bucket{proof_kind="winning_post", le="5.0"}', values: 0+1x60 }
      - { series: 'cuzk_oldest_job_age_seconds{proof_kind="window_post"}', values: 10x60 }
      - { series: cuzk_damaged_sectors_total, values: 0x60 }
      - { series: 'cuzk_card_up{card="0"}', values: 1x60 }
      - { series: cuzk_queue_depth, values: 30x60 }
      - { series: cuzk_ready, values: 0 0 1x58 }
      - { series: 'cuzk_circuit_unavailable{circuit="snap-32g"}', values: _x30 1 1 stale }
      - { series: 'cuzk_card_waiting_for_memory{card="0"}', values: 0x30 1 1 0x28 }
      - { series: cuzk_sealing_paused, values: 0x15 1x15 0x30 }
      - { series: 'cuzk_requests_total{proof_kind="porep_c2", outcome="cancelled"}', values: 0+1x60 }
      - { series: 'cuzk_lost_lines_total{sink="log"}', values: 0x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 40m, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'cuzk_proof_duration_seconds_count{proof_kind="winning_post"}', values: 0x35 1x25 }
      - { series: 'cuzk_proof_duration_seconds_bucket{proof_kind="winning_post", le="5.0"}', values: 0x60 }
      - { series: 'cuzk_oldest_job_age_seconds{proof_kind="window_post"}', values: 0+60x60 }
      - { series: 'cuzk_oldest_job_age_seconds{proof_kind="porep_c2"}', values: 0+60x60 }
      - { series: 'cuzk_failures_total{proof_kind="window_post", cause="input"}', values: 0x35 1x25 }
      - { series: cuzk_damaged_sectors_total, values: 0x35 2x25 }
      - { series: 'cuzk_card_up{card="0"}', values: 1x35 0x25 }
      - { series: 'cuzk_card_faults_total{card="0"}', values: 0x35 1x25 }
      - { series: cuzk_queue_depth, values: 0+2x60 }
      - { series: cuzk_ready, values: 0x60 }
      - { series: 'cuzk_circuit_unavailable{circuit="wpost-32g"}', values: _x30 1x30 }
      - { series: 'cuzk_card_waiting_for_memory{card="0"}', values: 0x30 1x30 }
      - { series: 'cuzk_prepared_key_passed_over{circuit="porep-32g"}', values: _x30 1x30 }
      - { series: cuzk_sealing_paused, values: 1x60 }
      - { series: 'cuzk_requests_total{proof_kind="porep_c2", outcome="refused"}', values: 0x35 1x25 }
      - { series: 'cuzk_lost_lines_total{sink="log"}', values: 0x35 9x25 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 40m
        exp_samples: [{ labels: "{}", value: 15 }]

  - name: a card is called as the log calls it
    interval: 1m
    input_series:
      - { series: 'cuzk_card_up{instance="gpu1:9821", card="0"}', values: 0x2 }
      - { series: 'cuzk_card_info{instance="gpu1:9821", card="0", label="1 (0000:3b:00.0)"}', values: 1x2 }
    alert_rule_test:
      - alertname: CuzkCardOut
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, instance: "gpu1:9821", card: "0" }
            exp_annotations: { summary: "Card 1 (0000:3b:00.0) of gpu1:9821 is out of service." }
