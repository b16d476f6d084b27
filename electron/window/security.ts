import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import {
  app,
  protocol,
  session,
  type BrowserWindow,
  type IpcMainInvokeEvent,
  type Session,
} from 'electron';

const SCHEME = 'app';
export const PAGE = `${SCHEME}://console/index.html`;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const BUNDLED_FILE = /^app:\/\/console\/(index\.html|assets\/[\w-]+\.(?:js|css))$/;
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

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

async function serveBundle({ url }: Request): Promise<Response> {
  const file = BUNDLED_FILE.exec(url)?.[1];
  if (!file) return Response.error();
  const headers = {
    'Content-Security-Policy': POLICY,
    'Content-Type': String(TYPES[extname(file)]),
  };
  return new Response(await readFile(join(app.getAppPath(), 'dist/renderer', file)), { headers });
}

/** A session that keeps nothing on disk, grants nothing and loads only the console's own files. */
export function closedSession(): Session {
  const closed = session.fromPartition('console');
  // The spelling checker would download a dictionary.
  closed.setSpellCheckerEnabled(false);
  closed.setSpellCheckerLanguages([]);
  closed.setPermissionCheckHandler(() => false);
  closed.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  closed.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !BUNDLED_FILE.test(url) }),
  );
  closed.protocol.handle(SCHEME, serveBundle);
  return closed;
}

export function isOwnPage({ senderFrame }: IpcMainInvokeEvent, window: BrowserWindow): boolean {
  return senderFrame === window.webContents.mainFrame && senderFrame.url === PAGE;
}
