apiVersion: v1
kind: ConfigMap
metadata:
  name: loki
data:
  values.yaml: {{ .Files.Get (printf "loki-values-%s.yaml" .Values.environment) | quote }}
