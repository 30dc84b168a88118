-- What the kelpie plug-in adds to Neovim's own language client.
local M = {}

local states = {} -- by file name
local tasks = {} -- by workspace folder

--- Returns the folder that a buffer's server works in, or nil.
function M.root(buffer)
  return vim.fs.root(buffer, { ".git", ".kelpie", "sgconfig.yml" })
end

--- Starts the server for a file that has no file type.
function M.attach_untyped(buffer)
  local options = vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer]
  if options and options.filetype == "" and options.buftype == "" and vim.lsp.is_enabled("kelpie") then
    local config = vim.deepcopy(vim.lsp.config.kelpie)
    config.root_dir = M.root(buffer)
    vim.lsp.start(config, { bufnr = buffer })
  end
end

--- Takes in the server's kelpie/status notification.
function M.on_status(_, report)
  states[vim.uri_to_fname(report.uri)] = report.state
  vim.cmd.redrawstatus()
end

--- Returns a buffer's state, such as "checked" or "awaitsTrust", or "" if it has none.
function M.status(buffer)
  local attached = #vim.lsp.get_clients({ name = "kelpie", bufnr = buffer or 0 }) > 0
  return attached and states[vim.api.nvim_buf_get_name(buffer or 0)] or ""
end

--- Takes in the server's kelpie/task notification.
function M.on_task(_, report)
  tasks[vim.uri_to_fname(report.uri)] = report.line
  vim.cmd.redrawstatus()
end

--- Returns the words of `kelpie task status --line` for a buffer's project, or "".
function M.task(buffer)
  local client = vim.lsp.get_clients({ name = "kelpie", bufnr = buffer or 0 })[1]
  return client and tasks[client.root_dir] or ""
end

local function copy(prompt)
  local register = vim.g.kelpie_register or '"'
  vim.fn.setreg(register, prompt)
  if not vim.g.kelpie_register and vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", prompt)
  end
  vim.notify("kelpie: the prompt is in register " .. register)
end

--- Saves the buffer, and puts the prompt for what is saved in a register: the one
--- that vim.g.kelpie_register names, or the unnamed one and the clipboard. If the
--- user's kelpie settings name an agent, the server then starts it.
function M.fix_with_agent(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  if command.arguments[1].about then
    local saved, failure = pcall(vim.api.nvim_buf_call, context.bufnr, function()
      vim.cmd("silent update")
    end)
    if not saved then
      return vim.notify("kelpie: the file could not be saved: " .. failure, vim.log.levels.ERROR)
    end
  end
  local writing = { command = "kelpie.writePrompt", arguments = command.arguments }
  client:request("workspace/executeCommand", writing, function(err, request)
    if err then
      return vim.notify("kelpie: " .. err.message, vim.log.levels.WARN)
    end
    copy(request.prompt)
    if request.startsAgent then
      client:request("workspace/executeCommand", { command = command.command, arguments = { request } })
    end
  end, context.bufnr)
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
