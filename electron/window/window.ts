import { join } from 'node:path';
import { BrowserWindow, app, nativeTheme } from 'electron';
import type { WindowEvent } from '#shared/fronts/ipc.ts';
import { PAGE } from './page.ts';
import { closedSession } from './security.ts';
import { rememberSize, rememberedSize } from './size.ts';

export function openWindow(): BrowserWindow {
  const { width, height, isMaximized } = rememberedSize();
  const window = new BrowserWindow({
    width,
    height,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16191e' : '#ffffff',
    webPreferences: {
      session: closedSession(),
      preload: join(app.getAppPath(), 'dist/preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  });
  if (isMaximized) window.maximize();
  window.on('close', () => rememberSize(window));
  // A load that a reload or the closing window cuts short rejects, and is no error.
  const load = (): void => void window.loadURL(PAGE).catch(() => {});
  window.webContents.on('render-process-gone', (_, { reason }) => {
    // The work lives in this process, so a new page can rejoin it.
    if (reason !== 'clean-exit' && reason !== 'launch-failed') setImmediate(load);
  });
  load();
  return window;
}

export function notify(window: BrowserWindow, event: WindowEvent): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed())
    window.webContents.send('event', event);
}
