import { Menu, shell, type BrowserWindow } from 'electron';
import { USAGE_SETTINGS_URL } from '#shared/spending/notices.ts';
import { menuTemplate } from './menu-template.ts';
import { notify } from './window.ts';

/** The only address that the console ever opens. */
export function openUsageSettings(): Promise<void> {
  return shell.openExternal(USAGE_SETTINGS_URL);
}

export function installMenu(window: BrowserWindow): void {
  const template = menuTemplate(
    process.platform,
    (command) => notify(window, { type: 'menu', command }),
    () => void openUsageSettings(),
  );
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
