import { relative, sep } from 'node:path';
import { keysOf } from '#shared/base/collections.ts';
import type { Fault } from '#shared/messages/fault.ts';
import { PINNED } from '#shared/base/pin.ts';
import type { ReasonCode } from '#shared/messages/reasons.ts';
import { ADAPTER_SOURCES } from '#shared/report/describe.ts';
import { UNKNOWN_RUNTIME } from '#shared/base/runtime.ts';
import { maskEmail, type Scrubber } from '#shared/base/scrub.ts';
import { isPayerVariable } from '#shared/spending/payer-variables.ts';
import { loginFault, planFault } from '#shared/spending/payer.ts';
import { CHECK_LABELS, type Check, type Prerequisites } from '#shared/spending/prerequisites.ts';
import { truncate } from '#shared/base/text.ts';
import { toNotices } from '#shared/messages/warnings.ts';
import type { Context } from '../context/context.ts';
import { abbreviateHome } from '../base/home.ts';
import { capture, type Output } from '../platform/capture.ts';
import type { Program } from '../platform/child.ts';
import { withArguments, type Adapter } from './adapter.ts';
import { globalSettingsPath, type Isolation } from './environment.ts';
import { CHECK_TIMEOUT_MS, askLogin, type LoginStatus } from './login.ts';
import { npmInstallAt } from './npm-install.ts';

type Finding = Pick<Check, 'found' | 'fault'>;

function checksOf(findings: Partial<Record<Check['id'], Finding | null>>): Check[] {
  return keysOf(CHECK_LABELS).map((id) => {
    const finding = findings[id];
    if (!finding) return { id, status: 'unchecked', found: 'not checked', fault: null };
    return { id, status: finding.fault ? 'blocked' : 'passed', ...finding };
  });
}

export function withoutAdapter(chosen: string | undefined, scrubber: Scrubber): Prerequisites {
  const detail = chosen ? `There is no ${scrubber.scrub(chosen)}` : 'It is not on your PATH';
  return {
    checks: checksOf({
      adapter: { found: 'not found', fault: { code: 'adapter_missing', detail } },
    }),
    runtime: UNKNOWN_RUNTIME,
    account: null,
    adapter: chosen ? { path: '', on_path: false, version: null } : undefined,
    set_aside: [],
    notices: [],
  };
}

function versionIn({ code, stdout }: Output): string | null {
  const version = /(?<![\d.])\d{1,6}\.\d{1,6}\.\d{1,6}(?:-[\w.]{1,30})?/.exec(stdout)?.[0];
  return code === 0 && version ? version : null;
}

function failure(code: ReasonCode, output: Output, scrubber: Scrubber): Finding {
  const lines = scrubber.scrub(output.stderr).trim().split('\n');
  const complaint = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
  const detail = output.timedOut
    ? `It did not answer within ${CHECK_TIMEOUT_MS / 1000} s`
    : truncate(complaint || scrubber.scrub(output.description), 300);
  return { found: 'no answer', fault: { code, detail } };
}

function versionFinding(version: string, pinned: string, unpinned: ReasonCode | null): Finding {
  if (version === pinned) return { found: version, fault: null };
  const fault = unpinned && { code: unpinned, detail: `Found: ${version}` };
  return { found: `${version} (unpinned)`, fault };
}

function nodeFinding(version: string | null): Finding {
  const found = version ?? 'not found';
  const fault: Fault = { code: 'node_unsupported', detail: `Found: ${version ?? 'none'}` };
  return { found, fault: parseInt(found) >= PINNED.node ? null : fault };
}

function loginFindings(status: LoginStatus): { login: Finding; plan: Finding | null } {
  const fault = loginFault(status);
  const { loggedIn, authMethod, apiKeySource, subscriptionType: plan } = status;
  const method = `${authMethod ?? 'unreported'}${apiKeySource ? ', with an API key' : ''}`;
  return {
    login: { found: loggedIn ? method : 'logged out', fault },
    plan: fault ? null : { found: plan ?? 'unreported', fault: planFault(plan) },
  };
}

interface Subject {
  adapter: Adapter;
  program: Program;
  candidate: boolean;
  isRehearsal: boolean;
  isolation: Isolation;
}

type VersionAnswer = { version: string } | { version: null; output: Output };

async function askVersion(
  program: Program,
  signal: AbortSignal,
  ifSilent: string | null = null,
): Promise<VersionAnswer> {
  const output = await capture(program, { timeoutMs: CHECK_TIMEOUT_MS, signal });
  const version = versionIn(output) ?? (output.code === 0 ? ifSilent : null);
  return version ? { version } : { version: null, output };
}

/** None of the checks changes anything, so they run together. */
export async function checkPrerequisites(
  context: Context,
  { adapter, program, candidate, isRehearsal, isolation }: Subject,
  signal: AbortSignal,
): Promise<{ prerequisites: Prerequisites; login: LoginStatus | null }> {
  const { home, scrubber, releasesDir } = context;
  const packaged = npmInstallAt(adapter.path);
  const asking = askLogin(program, scrubber, signal);
  // Each start of the adapter is slow. An answer about the login shows that it and Claude Code run.
  const versionOf = async (known: string | null, ...args: string[]): Promise<VersionAnswer> =>
    known && (await asking).status
      ? { version: known }
      : // Early releases have no --version, and end without a word.
        askVersion(withArguments(program, ...args), signal, known);
  const [login, { version: node }, ofAdapter, ofRuntime] = await Promise.all([
    asking,
    askVersion({ ...program, command: 'node', args: ['--version'] }, signal),
    versionOf(packaged?.adapter ?? null, '--version'),
    versionOf(packaged?.claude_code ?? null, '--cli', '--version'),
  ]);
  const [{ status }, { version }, { version: claudeCode }] = [login, ofAdapter, ofRuntime];

  const adapterFinding =
    ofAdapter.version === null
      ? failure('adapter_missing', ofAdapter.output, scrubber)
      : versionFinding(ofAdapter.version, PINNED.adapter, candidate ? null : 'adapter_unpinned');
  const runtimeFinding =
    ofRuntime.version === null
      ? failure('runtime_missing', ofRuntime.output, scrubber)
      : versionFinding(
          ofRuntime.version,
          PINNED.claude_code,
          candidate ? null : 'runtime_unpinned',
        );
  const account = status
    ? loginFindings(status)
    : { login: failure('auth_unreadable', login.output, scrubber) };

  // The earliest releases have no --cli. As no wrapper stands before one, it can only find a rehearsal's login.
  const needsNoLogin = isRehearsal && packaged !== null && !status && login.output.code === 0;
  // Claude Code reads this file whatever it is told, so a key in it cannot be set aside.
  const keys =
    account.login.fault?.code === 'api_key_pays'
      ? isolation.overridden.filter(isPayerVariable)
      : [];
  if (account.login.fault && keys.length > 0)
    account.login.fault.detail = `${scrubber.scrub(globalSettingsPath(context))} sets ${keys.join(', ')}`;
  const where = `${ADAPTER_SOURCES[adapter.source]}: ${scrubber.scrub(adapter.path)}`;

  const prerequisites = {
    checks: checksOf({
      node: nodeFinding(node),
      adapter: { ...adapterFinding, found: `${adapterFinding.found}, ${where}` },
      claude_code: version ? runtimeFinding : null,
      ...(version && claudeCode && !needsNoLogin && account),
    }),
    runtime: {
      adapter: version,
      claude_code: claudeCode,
      node,
      adapter_source: adapter.source,
      plan: /^\w{1,20}$/.exec(status?.subscriptionType ?? '')?.[0] ?? null,
    },
    account: status?.email ? maskEmail(status.email) : null,
    adapter: {
      path: scrubber.knownOnly(abbreviateHome(adapter.path, home)),
      on_path: adapter.source === 'path',
      version,
      release: adapter.path.startsWith(releasesDir + sep)
        ? relative(releasesDir, adapter.path).split(sep)[0]
        : undefined,
    },
    set_aside: isolation.setAside.filter((name) => !keys.includes(name)).map(scrubber.scrub),
    notices: toNotices(isolation.warnings),
  };
  return { prerequisites, login: status };
}
