// The page's files, served under a scheme of the console's own.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app } from 'electron';

export const SCHEME = 'app';
export const PAGE = `${SCHEME}://console/index.html`;
export const PAGE_FILE = /^app:\/\/console\/(index\.html|assets\/[\w-]+\.(?:js|css))$/;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

export async function servePage({ url }: Request): Promise<Response> {
  const file = PAGE_FILE.exec(url)?.[1];
  if (!file) return Response.error();
  const headers = {
    'Content-Security-Policy': POLICY,
    'Content-Type': String(TYPES[extname(file)]),
  };
  return new Response(await readFile(join(app.getAppPath(), 'dist/renderer', file)), { headers });
}
