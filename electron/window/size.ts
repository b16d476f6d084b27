import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow } from 'electron';

interface Size {
  width: number;
  height: number;
  isMaximized?: boolean;
}

const FIRST: Size = { width: 1180, height: 780 };

const file = (): string => join(app.getPath('userData'), 'window-size.json');

export function rememberedSize(): Size {
  try {
    const size = JSON.parse(readFileSync(file(), 'utf8')) as Size;
    return [size.width, size.height].every(Number.isInteger) ? size : FIRST;
  } catch {
    return FIRST;
  }
}

export function rememberSize(window: BrowserWindow): void {
  const { width, height } = window.getNormalBounds();
  try {
    writeFileSync(file(), JSON.stringify({ width, height, isMaximized: window.isMaximized() }));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
