# For promtool test rules. Every answer is worked out by hand from the series.
rule_files: [../../contrib/pcmtop.rules.yml, ../../contrib/pcmtop.alerts.yml]
tests:
  - name: a host's ratio weighs its sockets by their cycles
    interval: 1m
    input_series:
      - {series: 'pcmtop_ipc_instructions_total{instance="a",socket="0"}', values: 0+1800x10}
      - {series: 'pcmtop_ipc_cycles_total{instance="a",socket="0"}', values: 0+900x10}
      - {series: 'pcmtop_ipc_instructions_total{instance="a",socket="1"}', values: 0+300x10}
      - {series: 'pcmtop_ipc_cycles_total{instance="a",socket="1"}', values: 0+300x10}
      - {series: 'pcmtop_ipc_instructions_total{instance="idle"}', values: 5+0x10}
      - {series: 'pcmtop_ipc_cycles_total{instance="idle"}', values: 5+0x10}
    promql_expr_test:
      - expr: instance:pcmtop_ipc:ratio_rate5m
        eval_time: 10m
        exp_samples: [{labels: 'instance:pcmtop_ipc:ratio_rate5m{instance="a"}', value: 1.75}]

  - name: a gap does not lower the bandwidth
    interval: 1m
    input_series:
      - {series: 'pcmtop_read_bytes_total{socket="0"}', values: 0 480 stale _ 960 1440}
      - {series: 'pcmtop_measured_seconds_total{metric="read_bytes_per_s",socket="0"}', values: 0 60 stale _ 120 180}
    promql_expr_test:
      - expr: instance:pcmtop_read_bytes:rate5m
        eval_time: 5m
        exp_samples: [{labels: 'instance:pcmtop_read_bytes:rate5m', value: 8}]

  - name: each alert fires for the troubled host alone
    interval: 1m
    input_series:
      - {series: 'pcmtop_peak_used_bytes_total{instance="bad"}', values: 0+80x30}
      - {series: 'pcmtop_peak_capacity_bytes_total{instance="bad"}', values: 0+100x30}
      - {series: 'pcmtop_peak_used_bytes_total{instance="good"}', values: 0+30x30}
      - {series: 'pcmtop_peak_capacity_bytes_total{instance="good"}', values: 0+100x30}
      - {series: 'pcmtop_l3_loss_stalled_cycles_total{instance="bad",estimated="true"}', values: 0+60x30}
      - {series: 'pcmtop_l3_loss_cycles_total{instance="bad",estimated="true"}', values: 0+100x30}
      - {series: 'pcmtop_util_busy_seconds_total{instance="bad"}', values: 0+50x30}
      - {series: 'pcmtop_util_seconds_total{instance="bad"}', values: 0+60x30}
      - {series: 'pcmtop_l3_loss_stalled_cycles_total{instance="good"}', values: 0+90x30}
      - {series: 'pcmtop_l3_loss_cycles_total{instance="good"}', values: 0+100x30}
      - {series: 'pcmtop_util_busy_seconds_total{instance="good"}', values: 0+1x30}
      - {series: 'pcmtop_util_seconds_total{instance="good"}', values: 0+60x30}
      - {series: 'up{job="pcmtop",instance="bad"}', values: 0+0x30}
      - {series: 'up{job="pcmtop",instance="good"}', values: 1+0x30}
      - {series: 'pcmtop_missing_figures{instance="bad",reason="taken"}', values: 4+0x30}
      - {series: 'pcmtop_missing_figures{instance="bad",reason="no_memory_speed"}', values: 1+0x30}
      - {series: 'pcmtop_missing_figures{instance="good",reason="hypervisor"}', values: 4+0x30}
      - {series: 'pcmtop_uncounted_seconds_total{instance="bad",metric="ipc",state="partial"}', values: 0+15x30}
      - {series: 'pcmtop_uncounted_seconds_total{instance="good",metric="ipc",state="scaled"}', values: 0+15x30}
    alert_rule_test:
      - alertname: MemoryBandwidthSaturated
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: Memory on bad runs at 80% of its peak}
      - alertname: PcmtopMemoryPeakUnknown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, reason: no_memory_speed, severity: info}
            exp_annotations:
              summary: 'The peak bandwidth of bad is unknown, so saturation goes unnoticed: no_memory_speed'
      - alertname: CyclesLostToMemory
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, estimated: 'true', severity: info}
            exp_annotations: {summary: bad loses 60% of a socket's cycles to L3 misses}
      - alertname: PcmtopDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, job: pcmtop, severity: warning}
            exp_annotations: {summary: pcmtop on bad does not answer}
      - alertname: PcmtopFiguresMissing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, reason: taken, severity: warning}
            exp_annotations: {summary: 'pcmtop on bad lacks 4 figures: taken'}
      - alertname: PcmtopTotalsPartial
        eval_time: 30m
        exp_alerts:
          - exp_labels: {instance: bad, severity: info}
            exp_annotations: {summary: Totals on bad leave out 25% of their CPUs or channels}
