// How each editor is pointed at the relay. The console edits nobody's settings.

const AGENT = 'ACP Qualify';

export interface EditorEntry {
  editor: string;
  /** Where the entry goes. */
  place: string;
  entry: string;
}

/** In Lua and in Emacs Lisp, only these two need a backslash. */
function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&')}"`;
}

export function editorEntries(path: string): EditorEntry[] {
  const agent = { command: path, args: [] };
  return [
    {
      editor: 'Zed',
      place: 'settings.json',
      entry: JSON.stringify({ agent_servers: { [AGENT]: { type: 'custom', ...agent } } }),
    },
    {
      editor: 'JetBrains',
      place: '~/.jetbrains/acp.json',
      entry: JSON.stringify({ agent_servers: { [AGENT]: agent } }),
    },
    {
      editor: 'VS Code',
      place: 'settings.json, for the ACP Client extension',
      entry: JSON.stringify({ 'acp.agents': { [AGENT]: agent } }),
    },
    {
      editor: 'Neovim',
      place: 'init.lua, merged into any CodeCompanion setup call that you have',
      entry: `require("codecompanion").setup({ interactions = { chat = { adapter = "claude_code" } }, adapters = { acp = { claude_code = function() return require("codecompanion.adapters").extend("claude_code", { commands = { default = { ${quoted(path)} } } }) end } } })`,
    },
    {
      editor: 'Emacs',
      place: 'init.el, for agent-shell',
      entry: `(setq agent-shell-anthropic-claude-acp-command '(${quoted(path)}))`,
    },
  ];
}
