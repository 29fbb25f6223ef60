apiVersion: v1
kind: ConfigMap
metadata:
  name: tempo
data:
  values.yaml: {{ .Files.Get (printf "tempo-values-%s.yaml" .Values.environment) | quote }}
