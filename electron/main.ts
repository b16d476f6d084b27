// The desktop front.
import { Menu, app, ipcMain } from 'electron';
import { createIpcServer } from './window/ipc-server.ts';
import { installMenu } from './window/menu.ts';
import { isOwnPage, prepareSecurity } from './window/security.ts';
import { openWindow } from './window/window.ts';

function start(): void {
  const window = openWindow();
  installMenu(window);
  const server = createIpcServer(window);

  ipcMain.handle('request', (event, name: unknown, argument: unknown) =>
    isOwnPage(event, window)
      ? server.answer(name, argument)
      : { error: 'Only the console’s own page may ask.' },
  );
  ipcMain.handle('drop', (event, paths: unknown) => {
    if (isOwnPage(event, window)) server.drop(paths);
  });

  // However the console ends, its work is cancelled and cleared away first.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void server.close().finally(() => app.exit());
  });
}

prepareSecurity();
// Saves building a default menu that is replaced at once.
Menu.setApplicationMenu(null);
app.on('window-all-closed', () => app.quit());
void app.whenReady().then(start);
