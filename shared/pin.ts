/** The versions that a qualification expects. Any other pair is a candidate. */
export const PINNED = { adapter: '0.76.0', claudeCode: '2.1.257', node: 22 } as const;

export const ADAPTER_NAME = 'claude-agent-acp';
export const ADAPTER_PACKAGE = `@agentclientprotocol/${ADAPTER_NAME}`;
