-- Neovim puts each reload of a file in its buffer's undo history. So one `u` too many takes out what
-- an agent or a change wrote, and `:write` leaves that text in no file. This copies the file first.

local kept = require('icm.kept')

local M = {}

--- Notes the step of the undo history that reading the file has made.
---@param bufnr integer
function M.note(bufnr)
  local steps = vim.b[bufnr].icm_reloads
  -- The first reading is no step.
  vim.b[bufnr].icm_reloads = steps and vim.list_extend(steps, { vim.fn.undotree(bufnr).seq_cur }) or {}
end

--- Forgets the reloads that the buffer has gone back past, since its file is being copied.
---@param bufnr integer
---@return boolean had_any
function M.forget_undone(bufnr)
  local steps = vim.b[bufnr].icm_reloads or {} ---@type integer[]
  local tree = vim.fn.undotree(bufnr)
  local is_in_force = { [0] = true } ---@type table<integer, boolean>
  for _, entry in ipairs(tree.entries) do
    is_in_force[entry.seq] = entry.seq <= tree.seq_cur
  end
  local in_force = vim.tbl_filter(function(step)
    return is_in_force[step] == true
  end, steps)
  vim.b[bufnr].icm_reloads = in_force
  return #in_force < #steps
end

---@param bufnr integer
function M.keep_undone(bufnr)
  if M.forget_undone(bufnr) then
    kept.announce('the text that this write replaces', kept.file(bufnr))
  end
end

return M
