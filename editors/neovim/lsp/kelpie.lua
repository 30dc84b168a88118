-- No filetypes are listed: rules decide which files matter.
return {
  cmd = { "kelpie", "lsp" },
  root_dir = function(buffer, attach)
    -- Neovim cannot address a buffer without a name, so edits would miss it.
    if vim.api.nvim_buf_get_name(buffer) ~= "" then
      attach(require("kelpie").root(buffer))
    end
  end,
  init_options = { status = true },
  handlers = {
    ["kelpie/status"] = function(err, report)
      require("kelpie").on_status(err, report)
    end,
    ["kelpie/task"] = function(err, report)
      require("kelpie").on_task(err, report)
    end,
  },
  commands = {
    ["kelpie.fixWithAgent"] = function(command, context)
      require("kelpie").fix_with_agent(command, context)
    end,
  },
  -- Pushed diagnostics follow a changed rule or a finished script at once, in
  -- every version of Neovim and in hidden buffers too.
  before_init = function(params)
    params.capabilities.textDocument.diagnostic = nil
  end,
}
