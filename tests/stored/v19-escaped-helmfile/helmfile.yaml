environments:
  prod: {}
---
releases:
  - name: guard
    chart: ./charts/guard
    values:
      - values/{{`{{ .Release.Name }}`}}/east.yaml
