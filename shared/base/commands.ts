// Commands for the operator to paste. They name the adapter in use, wherever it is.
import { quote } from 'shell-quote';
import { ADAPTER_NAME, ADAPTER_PACKAGE, PINNED } from './pin.ts';

export interface AdapterLocation {
  /** With "~" for the home folder. */
  path: string;
  /** Whether its bare name finds it. */
  on_path: boolean;
  version: string | null;
  /** The version, if it is one of the console's own releases. */
  release?: string;
}

/** One word for a POSIX shell, or for Windows if it is a path of that system's. */
export function shellWord(word: string): string {
  if (/^(?:~|[a-z]:)\\/i.test(word)) return `"${word.replace(/^~/, '%USERPROFILE%')}"`;
  return word.startsWith('~/') ? `~/${quote([word.slice(2)])}` : quote([word]);
}

export function isScript(path: string): boolean {
  return /\.[cm]?[jt]s$/.test(path);
}

export function adapterCommand(adapter: AdapterLocation | undefined, args: string): string {
  if (!adapter || adapter.on_path) return `${ADAPTER_NAME} ${args}`;
  return `${isScript(adapter.path) ? 'node ' : ''}${shellWord(adapter.path)} ${args}`;
}

/** An adapter in a project's node_modules is mended there: a global one would not replace it. */
export function installCommand(
  adapter: AdapterLocation | undefined,
  version: string = PINNED.adapter,
): string | undefined {
  // The console installs each release whole, into a folder that has its name.
  if (adapter?.release)
    return `acp-qualify releases ${version === adapter.release ? 'remove' : 'install'} ${version}`;
  const project = /^(.+?)(?<![\\/]lib)[\\/]node_modules[\\/]/.exec(adapter?.path ?? '')?.[1];
  // No install would replace a wrapper, or a path that leads nowhere.
  const isGlobal =
    !adapter || adapter.on_path || /node_modules|[\\/]bin[\\/]claude-agent-acp$/.test(adapter.path);
  if (!project && !isGlobal) return undefined;
  const place = project ? `--prefix ${project === '~' ? '~' : shellWord(project)}` : '--global';
  return `npm install ${place} --include=optional ${ADAPTER_PACKAGE}@${version}`;
}
