# Alerts on pcmtop's series. They need pcmtop.rules.yml. The thresholds are starting points.
groups:
  - name: pcmtop-alerts
    rules:
      - alert: MemoryBandwidthSaturated
        expr: socket:pcmtop_peak_share:ratio_rate5m > 0.7
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Memory on {{ $labels.instance }} runs at {{ $value | humanizePercentage }} of its peak'

      # Without a peak the alert above can never fire.
      - alert: PcmtopMemoryPeakUnknown
        expr: pcmtop_missing_figures{reason=~"no_memory_speed|past_peak"} > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: 'The peak bandwidth of {{ $labels.instance }} is unknown, so saturation goes unnoticed: {{ $labels.reason }}'

      # A nearly idle socket's few cycles are cold wake-ups, and say nothing of its work.
      - alert: CyclesLostToMemory
        expr: |
          socket:pcmtop_l3_loss:ratio_rate5m > 0.5
          and ignoring (estimated) socket:pcmtop_util:ratio_rate5m > 0.25
        for: 15m
        labels: {severity: info}
        annotations:
          summary: '{{ $labels.instance }} loses {{ $value | humanizePercentage }} of a socket''s cycles to L3 misses'

      - alert: PcmtopDown
        expr: up{job="pcmtop"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'pcmtop on {{ $labels.instance }} does not answer'

      - alert: PcmtopFiguresMissing
        expr: pcmtop_missing_figures{reason=~"taken|silent|unreadable|implausible"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'pcmtop on {{ $labels.instance }} lacks {{ $value }} figures: {{ $labels.reason }}'

      - alert: PcmtopTotalsPartial
        expr: max without (metric, state) (rate(pcmtop_uncounted_seconds_total{state="partial"}[5m])) > 0.01
        for: 15m
        labels: {severity: info}
        annotations:
          summary: 'Totals on {{ $labels.instance }} leave out {{ $value | humanizePercentage }} of their CPUs or channels'
