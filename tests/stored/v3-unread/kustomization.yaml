resources:
  - app.yaml
  - https://example.com/platform.git//base?ref=v1.2.0
