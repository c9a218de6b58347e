-- `:checkhealth icm`

local M = {}

local function check_program()
  local cmd = vim.lsp.config.icm.cmd
  if type(cmd) ~= 'table' then
    vim.health.info('`cmd` is a function, so the program was not checked')
  elseif vim.fn.executable(cmd[1]) == 0 then
    vim.health.error(('`%s` was not found'):format(cmd[1]), {
      'Run `cargo install --locked --path .` in a checkout of icm-lsp, or put a release file on PATH.',
      'Or give its full path: see :help icm-settings',
    })
  else
    local result = vim.system({ cmd[1], '--version' }, { text = true }):wait(10000)
    if result.code == 0 then
      vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
    else
      vim.health.error(('`%s --version` failed: %s'):format(cmd[1], vim.trim(result.stderr or '')))
    end
  end
end

local function check_servers()
  local clients = vim.lsp.get_clients({ name = 'icm' })
  for _, client in ipairs(clients) do
    vim.health.ok('running for ' .. (client.root_dir or 'a single file'))
  end
  if #clients > 0 then
    return
  end
  -- `is_enabled` is missing from the first 0.11 releases.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('icm') then
    vim.health.warn('the config is not enabled', "Add `vim.lsp.enable('icm')` to init.lua.")
  else
    vim.health.info('no server is running; one starts when you open a markdown file in a workspace')
  end
end

function M.check()
  vim.health.start('icm')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Neovim 0.11 or later is needed')
    return
  end
  check_program()
  check_servers()
end

return M
