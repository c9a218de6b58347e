if vim.g.loaded_icm then
  return
end
vim.g.loaded_icm = true

vim.api.nvim_create_user_command('IcmCost', function()
  require('icm').cost()
end, { desc = 'Show the cost of this task, stage, room or workspace' })

vim.api.nvim_create_user_command('IcmContext', function(command)
  require('icm').context(command.reg ~= '' and command.reg or nil)
end, { register = true, desc = 'Copy the context of this task, stage or room' })

vim.api.nvim_create_user_command('IcmStatus', function()
  require('icm').status()
end, { desc = 'Show the state of each stage' })

vim.api.nvim_create_user_command('IcmAddStage', function(command)
  require('icm').add_stage({ name = command.fargs[1], rewire = command.bang })
end, { nargs = '?', bang = true, desc = 'Add a stage after this one' })

vim.api.nvim_create_user_command('IcmAddRoom', function(command)
  require('icm').add_room({ name = command.fargs[1] })
end, { nargs = '?', desc = 'Add a room and its route' })

-- An autocommand, because an `on_attach` in the config would displace the user's own.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('icm', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'icm' then
      require('icm').on_attach(event.buf)
    end
  end,
})
