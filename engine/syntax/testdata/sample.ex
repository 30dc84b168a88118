defmodule A do
  # c
  @doc "a #{b}"
  def f(%{a: x} = m, [h | t]) when x > 1 do
    m |> Enum.map(fn y -> y + 1 end) |> IO.inspect(label: :x)
    case x do
      {:ok, v} -> ~r/a/i
      _ -> &g/1
    end
  end
end
