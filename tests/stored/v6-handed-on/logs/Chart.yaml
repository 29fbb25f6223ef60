apiVersion: v2
name: logs
version: 1.0.0
