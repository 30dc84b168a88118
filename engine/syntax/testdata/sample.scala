package a
import b.{C, D}
// c
case class A(x: Int, y: String = "a\n") extends B { def f[T](a: T): Option[Int] = a match { case Some(z) if z > 1 => None; case _ => Some(1) }; val s = s"a$x"; for (i <- xs) yield i.map(_ + 1); if (a) b else null }
object O { var z = new A(1); println("x") }
