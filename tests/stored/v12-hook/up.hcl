hook {
  command = "oc apply -f bootstrap/prod"
}
