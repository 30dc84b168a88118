// Ambiguous in tree-sitter's grammar: type arguments against comparisons.
export const f = <T,>(a: T, b?: Array<T>): Promise<T> =>
  new Promise<T>(async (done) => {
    if (a < b && c > (d as any)) done(await g<T>({ a }))!;
  });

interface I { m(x: number): void; [k: string]: unknown }
/**
 * A comment this long is skipped by the parser when an outline is at hand, from the end of its
 * first line to its closing mark, and its node is the same.
 */
const g = 1
