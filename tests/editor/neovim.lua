-- Drives `irglot lsp` from a real Neovim, set up as the manual says. `irglot` is on the path, $MANUAL is
-- docs/editors.md, and $FOLDER an empty folder.
local folder = os.getenv("FOLDER")
local manual = table.concat(vim.fn.readfile(os.getenv("MANUAL")), "\n")
assert(loadstring(manual:match("From 0%.7 on.-```lua\n(.-)```")))()
local client

local function expect(what, actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(what .. ": expected " .. vim.inspect(expected) .. ", got " .. vim.inspect(actual), 2)
  end
end

local function open(name, lines)
  vim.fn.writefile(lines, folder .. "/" .. name)
  vim.cmd("edit! " .. vim.fn.fnameescape(folder .. "/" .. name))
  assert(vim.wait(20000, function()
    client = next(vim.lsp.buf_get_clients(0))
    return client ~= nil
  end))
end

--- Asks about the first `word` in line `line`, counted from 1.
local function ask(method, line, word, extra)
  vim.api.nvim_win_set_cursor(0, { line, vim.fn.getline(line):find(word, 1, true) - 1 })
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local answer = vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000)[client]
  return answer.result, answer.err or answer.error
end

local function field(items, name)
  return vim.tbl_map(function(item) return item[name] end, items)
end

local function expect_diagnostics(what, lines)
  local function current() return field(vim.diagnostic.get(0), "lnum") end
  vim.wait(20000, function() return vim.deep_equal(current(), lines) end)
  expect(what, current(), lines)
end

local function hover(line, word)
  return vim.split(ask("hover", line, word).contents.value, "\n")[2]
end

local function rename(line, word, name)
  vim.lsp.util.apply_workspace_edit(ask("rename", line, word, { newName = name }), "utf-16")
end

local function mlir()
  vim.fn.writefile({ 'dialects = ["toy.dialect"]' }, folder .. "/irglot.toml")
  vim.fn.writefile({ "notation 1", "dialect toy", "op nop", "  syntax attr-dict" }, folder .. "/toy.dialect")
  open("a b.mlir", {
    "func.func @first() { toy.nop return }",
    "// -----",
    "func.func @second(%a: i32) -> i32 {",
    '  "t.say"() {text = "é😀"} : () -> () %b = arith.addi %a, %a : i32',
    "%c = arith.mull %b,%b : i32",
    "  call @second(%c) : (i32) -> i32",
    "  return %b : i32",
    "}",
  })
  expect_diagnostics("a typo, and no warning of `toy`", { 4 })
  expect("hover", hover(7, "%b"), "%b: i32")
  expect("a column in UTF-16", ask("definition", 7, "%b").range.start, { line = 3, character = 38 })
  expect("a symbol", ask("definition", 6, "@second").range.start, { line = 2, character = 10 })
  expect("outline", field(ask("documentSymbol", 1, "func"), "name"), { "first", "second" })
  expect("op names", field(ask("completion", 5, "l %b").items, "label"),
    { "arith.mulf", "arith.muli", "arith.mulsi_extended", "arith.mului_extended" })
  expect("values", field(ask("completion", 7, "b").items, "label"), { "%c", "%b", "%a" })
  expect("highlighting", vim.list_slice(ask("semanticTokens/full", 1, "func").data, 1, 10), { 0, 0, 9, 8, 0, 0, 10, 6, 4, 0 })

  vim.api.nvim_buf_set_text(0, 4, 14, 4, 15, { "i" })
  expect_diagnostics("as you type", {})
  expect("references", #ask("references", 7, "%b", { context = { includeDeclaration = true } }), 4)
  expect("a clash", select(2, ask("rename", 7, "%b", { newName = "a" })).message, "with this name, `%a` is defined twice")
  rename(7, "%b", "sum")
  vim.lsp.util.apply_text_edits(ask("formatting", 1, "func"), vim.api.nvim_get_current_buf(), "utf-16")
  expect("rename and format", vim.api.nvim_buf_get_lines(0, 3, 5, true), {
    '  "t.say"() {text = "é😀"} : () -> () %sum = arith.addi %a, %a : i32',
    "  %c = arith.muli %sum, %sum : i32",
  })
end

local function format()
  vim.lsp.util.apply_text_edits(ask("formatting", 1, ""), vim.api.nvim_get_current_buf(), "utf-16")
end

local function hlo()
  open("b.hlo", { "HloModule m", "ENTRY e {", "a = f32[2] parameter(0)", "ROOT r = f32[3] add(%a,a)", "}" })
  expect_diagnostics("a wrong shape", { 3 })
  expect("hover", hover(4, "%a"), "%a: f32[2]")
  expect("outline", field(ask("documentSymbol", 1, "Hlo"), "name"), { "e" })
  rename(4, "%a", "input")
  format()
  expect("rename and format", vim.fn.getline(4), "  ROOT r = f32[3] add(%input, input)")
end

local function relay()
  open("c.relay", {
    '#[version = "0.0.5"]',
    "def @main(%x: Tensor[(2, 3), float32]) {",
    "let %t = transpose(%x, axes=[1, 0]);",
    "%t",
    "}",
  })
  expect("an inferred type", hover(3, "%t"), "%t: Tensor[(3, 2), float32]")
  rename(4, "%t", "flipped")
  format()
  expect("rename and format", vim.fn.getline(4), "  %flipped")
  vim.api.nvim_buf_set_lines(0, 3, 4, true, { "  abs(%f )" })
  expect_diagnostics("as you type", { 3 })
  expect("values", field(ask("completion", 4, " )").items, "label"), { "%flipped" })
end

local function alive()
  open("d.opt", { "Pre: hasOneUse(%s)", "%s = add i8 %x, %x", "%r = sub %s, %x", "=>", "%r = %x" })
  expect("a definition", ask("definition", 1, "%s").range.start, { line = 1, character = 0 })
  rename(3, "%r", "root")
  format()
  expect("rename and format", vim.api.nvim_buf_get_lines(0, 2, 5, true), { "%root = sub %s, %x", "  =>", "%root = %x" })
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { "%root = subb %s, %x" })
  expect_diagnostics("as you type", { 2 })
end

local passed, fault = pcall(function() mlir() hlo() relay() alive() end)
io.stdout:write(passed and "passed" or fault)
vim.cmd("qall!")
