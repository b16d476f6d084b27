// The desktop front. Only what the first frame needs is loaded here; the engine comes on demand.
import { Menu, app, ipcMain } from 'electron';
import type { Desk } from './window/desk.ts';
import { installMenu } from './window/menu.ts';
import { isOwnPage, prepareSecurity } from './window/security.ts';
import { openWindow } from './window/window.ts';

function start(): void {
  const window = openWindow();
  installMenu(window);
  let desk: Promise<Desk> | undefined;

  ipcMain.handle('request', async (event, name: unknown, argument: unknown) => {
    if (!isOwnPage(event, window)) return { error: 'Only the console’s own page may ask.' };
    desk ??= import('./window/desk.ts').then(({ openDesk }) => openDesk(window));
    return (await desk).answer(name, argument);
  });

  // However the console ends, its work is cancelled and cleared away first.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.resolve(desk)
      .then((opened) => opened?.close())
      .finally(() => app.exit());
  });
}

prepareSecurity();
// Saves building a default menu that is replaced at once.
Menu.setApplicationMenu(null);
app.on('window-all-closed', () => app.quit());
void app.whenReady().then(start);
