// Starting Electron as a user does, with no inspector in its main process.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, expect, type Page } from '@playwright/test';
import { execa } from 'execa';
import type { Operator } from '#fixtures/operator.ts';

/** Chromium refuses to start its sandbox as root. */
export const ROOT_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function withDisplay(env: Record<string, string>): Record<string, string> {
  const names = ['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'];
  const display = Object.entries(process.env).filter(([name]) => names.includes(name));
  return { ...(Object.fromEntries(display) as Record<string, string>), ...env };
}

export interface Launched {
  page: Page;
  pid: number;
  startedAt: number;
}

/** `undisturbedMs` keeps the debugger away from a start that is being timed. */
export async function whileRunning<T>(
  operator: Operator,
  [binary = '', ...args]: string[],
  act: (launched: Launched) => Promise<T>,
  undisturbedMs = 0,
): Promise<T> {
  const startedAt = Date.now();
  const app = execa(binary, [...args, ...ROOT_FLAGS, '--remote-debugging-port=0'], {
    env: withDisplay(operator.env),
    extendEnv: false,
    cwd: operator.home,
    reject: false,
  });
  let log = '';
  app.stderr.on('data', (text: Buffer) => (log += text.toString()));
  try {
    await sleep(undisturbedMs);
    await expect.poll(() => log, { timeout: 60_000 }).toMatch(/ws:\S+\s/);
    const [context] = (await chromium.connectOverCDP(String(/ws:\S+/.exec(log)))).contexts();
    const page = context?.pages()[0] ?? (await context?.waitForEvent('page'));
    return await act({ page: page as Page, pid: Number(app.pid), startedAt });
  } finally {
    app.kill();
    await app;
  }
}
