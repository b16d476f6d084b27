// The ways in which a client reaches Claude, each of which has its own words for a remedy.
import { ADAPTER_NAME, SDK_PACKAGE } from '../base/pin.ts';
import { OPTIONS } from '../requests/setup.ts';

/** A session file does not tell an ACP client from an Agent SDK program, so its route is unknown. */
export const ROUTES = ['acp', 'sdk', 'python_sdk', 'cli', 'unknown'] as const;
export type Route = (typeof ROUTES)[number];

/** Whom a remedy is worded for. */
export interface Audience {
  route: Route;
  /** The version that they run, where that is known. */
  claudeCode: string | null;
}

/** By what Claude Code says of how it was started. */
const ENTRY_POINTS: Record<string, Route | undefined> = {
  'sdk-ts': 'sdk',
  'sdk-py': 'python_sdk',
  'sdk-cli': 'cli',
  cli: 'cli',
};

export function routeOfEntryPoint(entryPoint: string | undefined): Route {
  return ENTRY_POINTS[entryPoint ?? ''] ?? 'unknown';
}

/** From these versions on, a resumed session keeps the model and the context that it began with. */
export const STABLE_RESUME = { adapter: '0.77.0', sdk: '0.3.270', claude_code: '2.1.270' };

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

export interface Versions {
  adapter: string | null;
  sdk?: string | null;
  claude_code: string | null;
}

/** A release, by the package that such a client depends on. */
export function releaseName(route: Route, { adapter, sdk, claude_code }: Versions): string {
  if (route === 'acp' && adapter) return `adapter ${adapter}`;
  if (route === 'sdk' && sdk) return `Agent SDK ${sdk}`;
  return `Claude Code ${claude_code ?? 'of an unknown version'}`;
}

const UPGRADES: Record<Route, string> = {
  acp: `${ADAPTER_NAME} ${STABLE_RESUME.adapter} or later`,
  sdk: `${SDK_PACKAGE} ${STABLE_RESUME.sdk} or later`,
  python_sdk: `a version of claude-agent-sdk that includes Claude Code ${STABLE_RESUME.claude_code} or later`,
  cli: `Claude Code ${STABLE_RESUME.claude_code} or later`,
  unknown: `Claude Code ${STABLE_RESUME.claude_code} or later`,
};

/** Null if they have it already. */
export function upgradeFor({ route, claudeCode }: Audience): string | null {
  return claudeCode && !isOlder(claudeCode, STABLE_RESUME.claude_code) ? null : UPGRADES[route];
}

/** Where such a client sets an option of the Agent SDK. Null if it has no such place. */
export function optionPath(route: Route, option: string): string | null {
  if (route === 'acp') return `${OPTIONS}.${option}`;
  return route === 'sdk' ? `options.${option}` : null;
}

export function modelSetting(route: Route): string {
  return optionPath(route, 'model') ?? (route === 'cli' ? '--model' : 'the model option');
}
