/** The versions that a qualification expects. Any other pair is a candidate. */
export const PINNED = { adapter: '0.76.0', claude_code: '2.1.257', node: 22 } as const;

export const ADAPTER_NAME = 'claude-agent-acp';
export const ADAPTER_PACKAGE = `@agentclientprotocol/${ADAPTER_NAME}`;
/** Brings Claude Code. */
export const SDK_PACKAGE = '@anthropic-ai/claude-agent-sdk';

export interface Pin {
  adapter: string;
  claude_code: string;
}

export interface Versions {
  adapter: string | null;
  claude_code: string | null;
}

export function isPinned({ adapter, claude_code }: Versions, pin: Pin = PINNED): boolean {
  return adapter === pin.adapter && claude_code === pin.claude_code;
}

/** Unknown versions are not pinned, but no more are they known to be another pair. */
export function isUnpinned(runtime: Versions & { pinned?: boolean }): boolean {
  const { adapter, claude_code, pinned = isPinned(runtime) } = runtime;
  return adapter !== null && claude_code !== null && !pinned;
}
