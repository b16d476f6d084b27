import type { MenuItemConstructorOptions as Item } from 'electron';
import type { WindowEvent } from '#shared/fronts/ipc.ts';

type Command = Extract<WindowEvent, { type: 'menu' }>['command'];

export function menuTemplate(
  platform: NodeJS.Platform,
  onCommand: (command: Command) => void,
  openUsageSettings: () => void,
): Item[] {
  const isMac = platform === 'darwin';
  const separator: Item = { type: 'separator' };
  const item = (label: string, key: string, command: Command): Item => ({
    id: command,
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => onCommand(command),
  });

  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('New Run', 'N', 'new-run'),
        item('Import…', 'O', 'import'),
        item('Stop the Work in Progress', '.', 'cancel'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Home', '1', 'home'),
        item('Run', '2', 'run'),
        item('History', '3', 'history'),
        item('Plan Usage', '4', 'plan-usage'),
        item('Releases', '5', 'releases'),
        item('Agents', '6', 'agents'),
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
        { label: 'Open Claude’s Settings > Usage', click: openUsageSettings },
        { role: 'about' },
      ],
    },
  ];
}
