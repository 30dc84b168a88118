-- No filetypes are listed: rules decide which files matter.
return {
  cmd = { "kelpie", "lsp" },
  root_markers = { ".git", ".kelpie", "sgconfig.yml" },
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
