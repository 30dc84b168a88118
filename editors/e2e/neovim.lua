-- Works on orders.py as a person would, through Neovim's own client.
local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "never saw " .. what)
end

local function choose(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
end

local function shows(message)
  await(message or "a clean buffer", function()
    return (vim.diagnostic.get(0)[1] or {}).message == message
  end)
end

local function test()
  shows("Log instead of printing.")
  local found = vim.diagnostic.get(0)[1]
  local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
  assert(text == 'print(f"shipping {order.id}")', text)

  local rule = ".kelpie/rules/no-print.yml"
  vim.fn.writefile(vim.split((table.concat(vim.fn.readfile(rule), "\n"):gsub("printing", "print")), "\n"), rule)
  shows("Log instead of print.")

  await("the status", function()
    return require("kelpie").status() == "checked"
  end)

  -- The prompt is for the file that the save leaves, which here is a line shorter.
  vim.api.nvim_buf_set_lines(0, 0, 0, true, { "import os" })
  vim.api.nvim_create_autocmd("BufWritePre", { once = true, command = "1delete _" })
  vim.api.nvim_win_set_cursor(0, { found.lnum + 2, found.col })
  choose("Fix no-print with an agent")
  await("the prompt", function()
    return vim.fn.getreg('"') ~= ""
  end)
  vim.fn.writefile(vim.fn.getreg('"', 1, true), "../prompt.txt")

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  choose("Fix no-print:")
  shows(nil)
  vim.cmd.undo()
  shows("Log instead of print.")
  vim.cmd.KelpieFix()
  shows(nil)
  vim.cmd.write()

  vim.cmd.KelpieWorkspace()
  await("refunds.py in the quickfix list", function()
    local first = vim.fn.getqflist()[1]
    return first ~= nil and vim.endswith(vim.fn.bufname(first.bufnr), "refunds.py")
  end)

  vim.cmd("cclose | edit unsaved.py")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { "print(1)" })
  shows("Log instead of print.")
  choose("Suppress")
  await("the cursor after the dash", function()
    return vim.fn.line(".") == 1 and vim.fn.col(".") >= #"# kelpie-ignore: no-print - "
  end)

  vim.cmd("edit! NOTES")
  assert(vim.bo.filetype == "")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, { "An add-on." })
  shows("Call it a plugin.")

  assert(vim.system({ "kelpie", "task", "pause" }):wait().code == 0)
  await("the pause", function()
    return require("kelpie").task() == "paused"
  end)
end

local passed, failure = xpcall(test, debug.traceback)
if not passed then
  io.stderr:write(failure, "\n")
end
vim.cmd(passed and "qall!" or "cquit")
