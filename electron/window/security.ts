import {
  app,
  protocol,
  session,
  type BrowserWindow,
  type IpcMainInvokeEvent,
  type Session,
} from 'electron';
import { PAGE, PAGE_FILE, SCHEME, servePage } from './page.ts';

/** Must run before the app is ready. */
export function prepareSecurity(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.url !== PAGE && event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}

/** A session that keeps nothing on disk, grants nothing and loads only the page's own files. */
export function closedSession(): Session {
  const closed = session.fromPartition('console');
  // The spelling checker would download a dictionary.
  closed.setSpellCheckerEnabled(false);
  closed.setSpellCheckerLanguages([]);
  closed.setPermissionCheckHandler(() => false);
  closed.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  closed.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !PAGE_FILE.test(url) }));
  closed.protocol.handle(SCHEME, servePage);
  return closed;
}

export function isOwnPage({ senderFrame }: IpcMainInvokeEvent, window: BrowserWindow): boolean {
  return senderFrame === window.webContents.mainFrame && senderFrame.url === PAGE;
}
