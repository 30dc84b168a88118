#!/bin/lua
-- c
--[==[ d ]] ]==]
local a <const>, b = 1, -0x1F ^ 2.5e3
local c
x.y[1], z = nil, true or false and not #t;
function a.b:c(x, ...) return ..., "a\n\65", 'b', [[c]], "" end
local function f() return; end
for i = 1, 2, 3 do break end
for k, v in p(t), 1 do goto l end
::l::
while (a) do end
repeat a:b "s" until a {1, x = 2; [3] = 4,}
if a then b() elseif c then d(1, 2) else e = function(...) end end
do x = a .. b .. c // 2 ~= 1 end
