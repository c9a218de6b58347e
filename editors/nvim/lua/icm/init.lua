-- What the plugin adds to the built-in client: hints, lenses, reports, and adding a stage or a room.

local M = {}

---@class icm.AddStage
---@field uri? string a file in the neighbouring stage; the buffer's by default
---@field name? string asked for when absent
---@field before? boolean put the stage before its neighbour, not after
---@field rewire? boolean make the next stage read the new one's outputs

---@class icm.AddRoom
---@field uri? string a file in the workspace; the buffer's by default
---@field name? string asked for when absent

---@class icm.Place
---@field uri string
---@field line? integer a task's row, counted from 0

---@class icm.Context
---@field text string
---@field leftOut string[]
---@field onDemand? string[] read only as needed; an older server sends none

---@param bufnr integer
---@return vim.lsp.Client?
local function client_of(bufnr)
  local client = vim.lsp.get_clients({ name = 'icm', bufnr = bufnr })[1]
  if not client then
    vim.notify('icm: no server is attached to this buffer; see :checkhealth icm', vim.log.levels.ERROR)
  end
  return client
end

---@param client vim.lsp.Client
---@param command string
---@param argument table
---@param on_result fun(result: any)
local function run(client, command, argument, on_result)
  client:request('workspace/executeCommand', { command = command, arguments = { argument } }, function(err, result)
    if err then
      vim.notify('icm: ' .. err.message, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

--- Finds what the cursor is in: the task on its line, or else just the file.
---@param client vim.lsp.Client
---@param on_place fun(place: icm.Place)
local function locate(client, on_place)
  local uri = vim.uri_from_bufnr(0)
  local file = vim.uri_to_fname(uri)
  local line = vim.fn.line('.') - 1
  run(client, 'icm.stages', { uri = uri }, function(result)
    for _, workspace in ipairs(result.workspaces) do
      -- An older server sends no tasks.
      for _, task in ipairs(workspace.tasks or {}) do
        if task.line == line and vim.uri_to_fname(task.uri) == file then
          on_place({ uri = uri, line = line })
          return
        end
      end
    end
    on_place({ uri = uri })
  end)
end

--- Shows a report in a split, which `q` closes.
---@param text string
local function show_report(text)
  local lines = vim.split(text, '\n', { trimempty = true })
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, lines)
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = bufnr, desc = 'Close the report' })
  local height = math.max(1, math.min(#lines, math.floor(vim.o.lines / 2)))
  local window = vim.api.nvim_open_win(bufnr, true, { split = 'below', win = -1, height = height, style = 'minimal' })
  vim.wo[window][0].wrap = false
  vim.bo[bufnr].filetype = 'icm-report'
end

--- Shows the cost of the current task, stage or room, or of the workspace when in none.
function M.cost()
  local client = client_of(0)
  if not client then
    return
  end
  locate(client, function(place)
    run(client, 'icm.cost', place, show_report)
  end)
end

--- Shows where the workspace's run stands.
function M.status()
  local client = client_of(0)
  if client then
    run(client, 'icm.status', { uri = vim.uri_from_bufnr(0) }, show_report)
  end
end

--- Says that a context was copied, and names what is not in it.
---@param context icm.Context
local function announce_copy(context)
  local lines = { 'icm: copied the context' }
  for _, name in ipairs(context.leftOut) do
    table.insert(lines, 'Left out: ' .. name)
  end
  for _, name in ipairs(context.onDemand or {}) do
    table.insert(lines, 'On demand: ' .. name)
  end
  vim.notify(table.concat(lines, '\n'))
end

--- Copies the context of the current task, stage or room.
---@param register? string the clipboard by default, or the unnamed register when there is none
function M.context(register)
  local client = client_of(0)
  if not client then
    return
  end
  register = register or (vim.fn.has('clipboard') == 1 and '+' or '"')
  locate(client, function(place)
    run(client, 'icm.context', place, function(context)
      vim.fn.setreg(register, context.text)
      announce_copy(context)
    end)
  end)
end

--- Runs a command that adds a stage or a room, and opens the new contract.
---@param command string
---@param prompt string asks for the name when `opts` has none
---@param opts? icm.AddStage|icm.AddRoom
---@param bufnr? integer
local function add(command, prompt, opts, bufnr)
  bufnr = bufnr or vim.api.nvim_get_current_buf()
  local client = client_of(bufnr)
  if not client then
    return
  end
  local argument = vim.tbl_extend('keep', opts or {}, { uri = vim.uri_from_bufnr(bufnr) })

  ---@param name string?
  local function add_named(name)
    if not name or vim.trim(name) == '' then
      return
    end
    argument.name = vim.trim(name)
    run(client, command, argument, function(change)
      if not change.applied then
        vim.notify('icm: Neovim could not apply the change; see :messages', vim.log.levels.ERROR)
      elseif type(change.open) == 'string' then
        vim.lsp.util.show_document({ uri = change.open }, client.offset_encoding, { focus = true })
      end
    end)
  end

  if type(argument.name) == 'string' then
    add_named(argument.name)
  else
    vim.ui.input({ prompt = prompt }, add_named)
  end
end

--- Adds a stage and opens its contract.
---@param opts? icm.AddStage
---@param bufnr? integer
function M.add_stage(opts, bufnr)
  add('icm.addStage', 'Name of the new stage: ', opts, bufnr)
end

--- Adds a room and its route, and opens its contract.
---@param opts? icm.AddRoom
---@param bufnr? integer
function M.add_room(opts, bufnr)
  add('icm.addRoom', 'Name of the new room: ', opts, bufnr)
end

--- Turns on the token hints and the code lens, which Neovim leaves off.
---@param bufnr integer
function M.on_attach(bufnr)
  vim.lsp.inlay_hint.enable(true, { bufnr = bufnr })
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
    return
  end

  -- Neovim 0.11 asks for lenses only when told to.
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = bufnr }) ---@diagnostic disable-line: deprecated
  end
  vim.api.nvim_create_autocmd({ 'BufEnter', 'CursorHold', 'InsertLeave', 'TextChanged' }, {
    group = vim.api.nvim_create_augroup('icm.lens.' .. bufnr, {}),
    buffer = bufnr,
    callback = refresh,
  })
  refresh()
end

return M
