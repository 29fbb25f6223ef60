resource "kubernetes_manifest" "guard" {
  for_each = { for own in provider::kubernetes::manifest_decode_multi(file("all.yaml")) : own.kind => own }
  manifest = each.value
}
