-- The config that `vim.lsp.enable('icm')` starts.

---@type vim.lsp.Config
return {
  cmd = { 'icm-lsp', '--stdio' },
  filetypes = { 'markdown', 'toml' },
  root_dir = function(bufnr, on_dir)
    local root = require('icm.root').of_buffer(bufnr)
    if root then
      on_dir(root)
    end
  end,
  on_init = function(client)
    require('icm.save').after_code_actions(client)
  end,
  commands = {
    ['icm.addStage'] = function(command, ctx)
      require('icm').add_stage(command.arguments[1], ctx.bufnr)
    end,
    ['icm.addRoom'] = function(command, ctx)
      require('icm').add_room(command.arguments[1], ctx.bufnr)
    end,
  },
  handlers = {
    ['workspace/applyEdit'] = function(err, params, ctx)
      return require('icm.save').around(params.edit, function()
        return vim.lsp.handlers['workspace/applyEdit'](err, params, ctx)
      end)
    end,
    ['textDocument/rename'] = function(err, edit, ctx)
      return require('icm.save').around(edit or {}, function()
        return vim.lsp.handlers['textDocument/rename'](err, edit, ctx)
      end)
    end,
  },
}
