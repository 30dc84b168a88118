// Ambiguous in tree-sitter's grammar: arrows, patterns and semicolons.
import a, { b } from "c"

export async function f({ x, y = 1 }, ...rest) {
  for (let i = 0; i < x; i++) y += /é+/g.test(`${i} \n`) /* in */ ? 1 : 2
  for (x = 0; ; ) break;
  [x, y] = [y, x]
  return (p, q) => ({ p, q: async () => await q })
}

class C extends a { #z = <div id={b}>t</div> }
