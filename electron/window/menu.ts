import { Menu, shell, type BrowserWindow, type MenuItemConstructorOptions as Item } from 'electron';
import type { WindowEvent } from '#shared/ipc.ts';
import { USAGE_SETTINGS_URL } from '#shared/spending/usage-settings.ts';
import { notify } from './window.ts';

type Command = Extract<WindowEvent, { type: 'menu' }>['command'];

/** The only address that the console ever opens. */
export function openUsageSettings(): Promise<void> {
  return shell.openExternal(USAGE_SETTINGS_URL);
}

export function installMenu(window: BrowserWindow): void {
  const isMac = process.platform === 'darwin';
  const separator: Item = { type: 'separator' };
  const item = (label: string, key: string, command: Command): Item => ({
    id: command,
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => notify(window, { type: 'menu', command }),
  });

  const template: Item[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('New Run', 'N', 'new-run'),
        item('Import…', 'O', 'import'),
        item('Cancel Run or Probe', '.', 'cancel'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Qualify', '1', 'qualify'),
        item('Plan Usage', '2', 'plan-usage'),
        item('Agents', '3', 'agents'),
        item('History', '4', 'history'),
        item('Releases', '5', 'releases'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        separator,
        { role: 'reload' },
        { role: 'togglefullscreen' },
      ],
    },
    { role: 'windowMenu' },
    {
      role: 'help',
      submenu: [
        { label: 'Open Claude’s Settings > Usage', click: () => void openUsageSettings() },
        { role: 'about' },
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
