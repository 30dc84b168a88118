if vim.fn.has("nvim-0.11.2") == 0 then
  vim.notify("kelpie needs Neovim 0.11.2 or later", vim.log.levels.WARN)
  return
end

vim.lsp.enable("kelpie")

-- Neovim starts a server only for a buffer that has a file type, but a rule on plain text needs none.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("kelpie", {}),
  callback = vim.schedule_wrap(function(event)
    require("kelpie").attach_untyped(event.buf)
  end),
})

vim.api.nvim_create_user_command("KelpieFix", function()
  vim.lsp.buf.code_action({ context = { only = { "source.fixAll.kelpie" }, diagnostics = {} }, apply = true })
end, { desc = "Apply every kelpie fix in this buffer" })

vim.api.nvim_create_user_command("KelpieWorkspace", function()
  require("kelpie").check_workspace()
end, { desc = "Check every file of the workspace with kelpie" })
