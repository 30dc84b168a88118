# c
resource "aws_s3_bucket" "b" {
  acl = "a${var.x}"
  n = [1, 2.0, true, null]
  m = { a = f(b.c[0]), "d" = x ? 1 : 2 }
  l = [for a in b : a if a > 1]
}
