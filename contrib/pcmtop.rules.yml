# Recording rules for pcmtop's series. Rates are added up first and divided last.
# Estimates keep their label estimated="true", and so never mix with measurements.
groups:
  - name: pcmtop
    rules:
      - record: socket:pcmtop_ipc:ratio_rate5m
        expr: |
          rate(pcmtop_ipc_instructions_total[5m])
          / (rate(pcmtop_ipc_cycles_total[5m]) > 0)
      - record: instance:pcmtop_ipc:ratio_rate5m
        expr: |
          sum without (socket) (rate(pcmtop_ipc_instructions_total[5m]))
          / (sum without (socket) (rate(pcmtop_ipc_cycles_total[5m])) > 0)

      - record: socket:pcmtop_l3_loss:ratio_rate5m
        expr: |
          rate(pcmtop_l3_loss_stalled_cycles_total[5m])
          / (rate(pcmtop_l3_loss_cycles_total[5m]) > 0)
      - record: instance:pcmtop_l3_loss:ratio_rate5m
        expr: |
          sum without (socket) (rate(pcmtop_l3_loss_stalled_cycles_total[5m]))
          / (sum without (socket) (rate(pcmtop_l3_loss_cycles_total[5m])) > 0)

      - record: socket:pcmtop_l2_loss:ratio_rate5m
        expr: |
          rate(pcmtop_l2_loss_stalled_cycles_total[5m])
          / (rate(pcmtop_l2_loss_cycles_total[5m]) > 0)
      - record: instance:pcmtop_l2_loss:ratio_rate5m
        expr: |
          sum without (socket) (rate(pcmtop_l2_loss_stalled_cycles_total[5m]))
          / (sum without (socket) (rate(pcmtop_l2_loss_cycles_total[5m])) > 0)

      - record: socket:pcmtop_util:ratio_rate5m
        expr: |
          rate(pcmtop_util_busy_seconds_total[5m])
          / (rate(pcmtop_util_seconds_total[5m]) > 0)
      - record: instance:pcmtop_util:ratio_rate5m
        expr: |
          sum without (socket) (rate(pcmtop_util_busy_seconds_total[5m]))
          / (sum without (socket) (rate(pcmtop_util_seconds_total[5m])) > 0)

      - record: socket:pcmtop_peak_share:ratio_rate5m
        expr: |
          rate(pcmtop_peak_used_bytes_total[5m])
          / (rate(pcmtop_peak_capacity_bytes_total[5m]) > 0)
      - record: instance:pcmtop_peak_share:ratio_rate5m
        expr: |
          sum without (socket) (rate(pcmtop_peak_used_bytes_total[5m]))
          / (sum without (socket) (rate(pcmtop_peak_capacity_bytes_total[5m])) > 0)

      # By the time that was measured, not the clock's, so that a gap does not look like a lull.
      - record: socket:pcmtop_read_bytes:rate5m
        expr: |
          rate(pcmtop_read_bytes_total[5m])
          / ignoring (metric) (rate(pcmtop_measured_seconds_total{metric="read_bytes_per_s"}[5m]) > 0)
      - record: instance:pcmtop_read_bytes:rate5m
        expr: sum without (socket) (socket:pcmtop_read_bytes:rate5m)

      - record: socket:pcmtop_write_bytes:rate5m
        expr: |
          rate(pcmtop_write_bytes_total[5m])
          / ignoring (metric) (rate(pcmtop_measured_seconds_total{metric="write_bytes_per_s"}[5m]) > 0)
      - record: instance:pcmtop_write_bytes:rate5m
        expr: sum without (socket) (socket:pcmtop_write_bytes:rate5m)

      - record: socket:pcmtop_total_bytes:rate5m
        expr: |
          rate(pcmtop_total_bytes_total[5m])
          / ignoring (metric) (rate(pcmtop_measured_seconds_total{metric="total_bytes_per_s"}[5m]) > 0)
      - record: instance:pcmtop_total_bytes:rate5m
        expr: sum without (socket) (socket:pcmtop_total_bytes:rate5m)

      - record: socket:pcmtop_package_joules:rate5m
        expr: |
          rate(pcmtop_package_joules_total[5m])
          / ignoring (metric) (rate(pcmtop_measured_seconds_total{metric="package_watts"}[5m]) > 0)
      - record: instance:pcmtop_package_joules:rate5m
        expr: sum without (socket) (socket:pcmtop_package_joules:rate5m)
