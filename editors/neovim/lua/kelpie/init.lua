-- What the kelpie plug-in adds to Neovim's own language client.
local M = {}

--- Puts the prompt of a "fix with an agent" action in a register: the one that
--- vim.g.kelpie_register names, or the unnamed one and the clipboard. If the
--- user's kelpie settings name an agent, the server then starts it.
function M.fix_with_agent(command, context)
  local request = command.arguments[1]
  local register = vim.g.kelpie_register or '"'
  vim.fn.setreg(register, request.prompt)
  if not vim.g.kelpie_register and vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", request.prompt)
  end
  vim.notify("kelpie: the prompt is in register " .. register)

  local client = vim.lsp.get_client_by_id(context.client_id)
  if client and request.startsAgent then
    -- An agent reads the file from disk, and the prompt's lines are the buffer's.
    vim.api.nvim_buf_call(context.bufnr, function()
      vim.cmd("silent! update")
    end)
    client:request("workspace/executeCommand", { command = command.command, arguments = command.arguments })
  end
end

--- Checks every file of the workspace, and lists the findings in the quickfix window.
function M.check_workspace()
  for _, client in ipairs(vim.lsp.get_clients({ name = "kelpie" })) do
    client:request("workspace/executeCommand", { command = "kelpie.checkWorkspace" }, function(err)
      if err then
        return vim.notify("kelpie: " .. err.message, vim.log.levels.ERROR)
      end
      vim.diagnostic.setqflist({ namespace = vim.lsp.diagnostic.get_namespace(client.id), title = "kelpie" })
    end)
  end
end

return M
