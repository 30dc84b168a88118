import UIKit
// c
@objc class A: B { var x: Int? = nil; let s = "a\(x)"
  func f(_ a: Int, b: [String]) async throws -> Bool { guard let y = x else { return false }; if let z = try? g(a: 1) { print(z!) }; for i in 0..<3 { xs.map { $0 + 1 } }; switch a { case 1: break; default: fatalError(#file) }; return y as! Bool }
}
struct S { enum E { case a, b(Int) } }
