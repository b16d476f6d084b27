import type { BrowserWindow } from 'electron';
import { recall, remember } from './remembered.ts';

interface Size {
  width: number;
  height: number;
  isMaximized?: boolean;
}

const FIRST: Size = { width: 1180, height: 780 };

export function rememberedSize(): Size {
  const size = Object(recall('window-size')) as Size;
  return [size.width, size.height].every(Number.isInteger) ? size : FIRST;
}

export function rememberSize(window: BrowserWindow): void {
  const { width, height } = window.getNormalBounds();
  remember('window-size', { width, height, isMaximized: window.isMaximized() });
}
