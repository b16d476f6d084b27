import { LINUX } from './linux.ts';
import { macOs } from './macos.ts';
import { outputOf } from './primitives.ts';
import type { System } from './system.ts';
import { windows } from './windows.ts';

function currentSystem(): System {
  if (process.platform === 'darwin') return macOs(outputOf);
  if (process.platform === 'win32') return windows(outputOf);
  return LINUX;
}

export const SYSTEM = currentSystem();
