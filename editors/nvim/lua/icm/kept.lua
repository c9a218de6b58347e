-- Copies of texts that are about to be replaced. They go in `.icm/kept`, which git ignores and no
-- agent is given.

local notice = require('icm.notice')

local M = {}

--- A name that is free, in a folder that exists. Throws if there can be none.
---@param bufnr integer
---@param kind 'saved'|'unsaved'
---@return string
local function place_for(bufnr, kind)
  local file = vim.api.nvim_buf_get_name(bufnr)
  local home = require('icm.root').of_file(file) or vim.fs.dirname(file)
  local folder = vim.fs.joinpath(home, '.icm', 'kept')
  for _, place in ipairs({ vim.fs.dirname(folder), folder }) do
    if vim.uv.fs_readlink(place) then
      error(place .. ' is a link, so no copy of your text can be kept there. Remove the link.', 0)
    end
  end
  vim.fn.mkdir(folder, 'p')
  local gitignore = vim.fs.joinpath(folder, '.gitignore')
  if not vim.uv.fs_lstat(gitignore) then
    vim.fn.writefile({ '*' }, gitignore)
  end
  local time, number = os.date('!%Y-%m-%dT%H%M%S'), 0
  local copy ---@type string
  repeat
    number = number + 1
    copy = vim.fs.joinpath(folder, ('%s-%d-%s-%s'):format(time, number, kind, vim.fs.basename(file)))
  until not vim.uv.fs_lstat(copy)
  return copy
end

--- Copies a buffer's text.
---@param bufnr integer
---@return string copy
function M.text(bufnr)
  local copy = place_for(bufnr, 'unsaved')
  -- Only the person may read it, since that may be so of its file.
  vim.uv.fs_close(assert(vim.uv.fs_open(copy, 'wx', tonumber('600', 8))))
  assert(vim.fn.writefile(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), copy, 's') == 0, 'could not write ' .. copy)
  return copy
end

--- Copies a buffer's file, if there is one.
---@param bufnr integer
---@return string? copy
function M.file(bufnr)
  local file = vim.api.nvim_buf_get_name(bufnr)
  if not vim.uv.fs_stat(file) then
    return nil
  end
  local copy = place_for(bufnr, 'saved')
  assert(vim.uv.fs_copyfile(file, copy))
  return copy
end

--- Says where a text is kept.
---@param what string
---@param copy? string
function M.announce(what, copy)
  if copy then
    notice.show(('%s is kept in %s'):format(what, vim.fn.fnamemodify(copy, ':.')), vim.log.levels.WARN)
  end
end

return M
