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
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 40m
        exp_samples: [{ labels: "{}", value: 9 }]
