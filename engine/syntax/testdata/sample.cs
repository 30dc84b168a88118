using System;
namespace A.B;
// c
[Attr("x")] public class C<T> : D where T : new() {
  private readonly int[] x = [1, 2, ..y]; List<int> e = [];
  public string P { get; set; } = $"a{b}\n";
  public async Task<int> M(int a, string? b = null) { var q = await F(a, k: 2); foreach (var i in q) { Console.WriteLine("x" + i); } try { using var s = new S { A = 1 }; } catch (Exception e) when (e is null) { throw; } switch (a) { case 1: break; default: return 0; } if (a == 1) x[0]++; else y = z => z.W?.V ?? 1; return a switch { 1 => 2, _ => (int)3.0 }; }
}
public record R(int A);
