# c
def f(a, *b) = a.map { |x| "#{x}" }
puts <<~END
  é
END
