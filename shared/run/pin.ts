import { PINNED } from '../pin.ts';
import type { Runtime } from './record.ts';

export function isPinned({ adapter, claude_code }: Runtime): boolean {
  return adapter === PINNED.adapter && claude_code === PINNED.claudeCode;
}

/** Unknown versions are not pinned, but no more are they known to be another pair. */
export function isUnpinned(runtime: Runtime): boolean {
  return runtime.adapter !== null && runtime.claude_code !== null && !isPinned(runtime);
}
