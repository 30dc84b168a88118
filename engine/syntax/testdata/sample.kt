package a.b
import x.y.Z
// c
@Anno(1) data class A(val x: Int?, var y: List<String> = listOf("a", "b$x ${y.z}\n")) : B(), C {
  companion object { const val K = 1L }
  override fun String.f(a: Int = 0, vararg b: String): Boolean? { val (p, q) = g(); for ((i, j) in m) { println(i) }; return null }
  val Int.z: Int get() = 1
  fun g() = when (x) { 1, 2 -> a!!.b; is A -> c?.d ?: 3; else -> { throw E("x") } }
  suspend fun h() { try { if (a) b else c } catch (e: E) { } finally { }; xs.map { it + 1 }.forEach { a -> a as B }; while (true) break; x = 'a'; x[0] += 1 }
}
fun k() = run(1) { each(2) { it }.last(3) { it } }
enum class E { A, B }
interface I { fun <T> a(f: (Int) -> Unit) }
