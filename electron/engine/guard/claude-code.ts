// How a Claude Code shows in the list of processes.
import { isAbsolute } from 'node:path';
import { realPathOf } from '../platform/paths.ts';
import type { Launch } from '../platform/system.ts';

/** Early releases overwrite their arguments with this, and on macOS that also hides their variables. */
export const TITLE = 'claude';

const BINARY = /(?:^|\/)(?:claude(?:-code)?(?:-[\d.]+)?(?:\.exe)?|claude\/versions\/[\d.]+)$/;
const INTERPRETER = /(?:^|\/)(?:node|bun)$/;
/** Early releases are a script. Its path can hold spaces, but none before another flag or path. */
const SCRIPT =
  /^(?:--\S+ )*(?:(?! [-/.]).)*?(?:claude-(?:agent-sdk|code)\/cli\.js|bin\/claude)(?: |$)/;

/** The relay and the adapter put these before a command. */
const SETTINGS_FLAGS = /^(?:--settings (?:\{.*\}|\S+) )?(?:--setting-sources=\S* )?/;
const HARMLESS = /^(?:(?:--version|-v|--help|-h)$|--ripgrep )/;
/** As an MCP server, Claude Code offers tools that ask a model. */
const HOUSEKEEPING = /^(?:auth|plugins?|doctor|mcp(?! serve))(?: |$)/;
const PRINT_MODE = /(?:^| )(?:-p|--print|--input-format|--output-format)(?:[ =]|$)/;

/** The arguments that a Claude Code was given. Null for any other program. */
export function claudeCodeArguments({ program, args }: Launch): string | null {
  // The binary also runs as "rg" and other tools, so it is known by the name that it was called.
  const names = isAbsolute(program) ? [program, realPathOf(program)] : [program];
  // A title such as "npm install @anthropic-ai/claude-code" stands where the program's name does.
  const isTitle = !/^[./]/.test(program) && program.includes(' ');
  if (!isTitle && names.some((name) => BINARY.test(name))) return args;
  const script = INTERPRETER.test(program) ? SCRIPT.exec(args) : null;
  return script && args.slice(script[0].length);
}

/** Such a command touches neither a model nor a login. */
export function isHarmless(args: string): boolean {
  return HARMLESS.test(args.replace(SETTINGS_FLAGS, ''));
}

export function mayAskModel(args: string): boolean {
  if (isHarmless(args)) return false;
  const command = args.replace(SETTINGS_FLAGS, '');
  return !HOUSEKEEPING.test(command) || PRINT_MODE.test(command);
}
