/// Comments are rules of their own here.
fn f<T: Copy>(a: &[T]) -> Option<T> {
    let s = r#"é"#; /* in /* nested */ */
    println!("{s} {}", a.len() as u8 * 2); // trailing
    a.iter().copied().collect::<Vec<_>>().pop()
}
