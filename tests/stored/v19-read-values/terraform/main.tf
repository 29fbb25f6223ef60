resource "helm_release" "monitor" {
  name       = "monitor"
  repository = "https://charts.example.com"
  chart      = "monitor"
  values     = [yamlencode({ guard = yamldecode(file("../clusters/east/guard.edge.values.yaml")).guard })]
}
