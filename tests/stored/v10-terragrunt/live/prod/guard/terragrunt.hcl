terraform {
  source = "../../../modules/guard"
}
