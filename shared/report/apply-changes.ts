// A remedy's changes as text to paste, in the form that the client's route takes.
import { shellWord } from '../base/commands.ts';
import { ADAPTER_PACKAGE, SDK_PACKAGE } from '../base/pin.ts';
import type { RemedyChange } from '../cache/causes.ts';
import type { Finding } from '../cache/findings.ts';
import { STABLE_RESUME, releaseName, type Route, type Versions } from '../cache/routes.ts';
import { code, type CodeBlock } from '../document/blocks.ts';
import type { Report } from './schema.ts';

export function variablesIn(changes: RemedyChange[]): Record<string, string> {
  const variables = changes.filter((change) => change.type === 'variable');
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** By their names within a session's options. */
export function optionsIn(changes: RemedyChange[]): Record<string, string | boolean> {
  const options = changes.filter((change) => change.type === 'option');
  return Object.fromEntries(
    options.map(({ name, value }) => [name.slice(name.lastIndexOf('.') + 1), value]),
  );
}

/** A client that the project only depends on asks for a version of its own, which has to be overridden. */
function installation(name: string, version: string, isOverride = false): string {
  if (!isOverride) return `npm install ${name}@${version}`;
  return [
    `npm pkg set 'dependencies.${name}=${version}' 'overrides.${name}=$${name}'`,
    `npm install && npm update ${name}`,
  ].join('\n');
}

export function upgradeInstruction(route: Route, to: Versions, isOverride?: boolean): CodeBlock {
  const use = `Use ${releaseName(route, to)}:`;
  if (route === 'acp')
    return code(installation(ADAPTER_PACKAGE, String(to.adapter), isOverride), use);
  if (route === 'sdk') return code(installation(SDK_PACKAGE, String(to.sdk), isOverride), use);
  return code(`npm install --global @anthropic-ai/claude-code@${to.claude_code}`, use);
}

type Settings = Record<string, string | boolean>;

/** The SDK's `env` replaces the whole environment, so it has to carry the rest along. */
function sdkInstructions(variables: Settings, options: Settings): CodeBlock[] {
  const fieldsOf = (settings: Settings): string[] =>
    Object.entries(settings).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const env = fieldsOf(variables).join(', ');
  const fields = [...(env ? [`env: { ...process.env, ${env} }`] : []), ...fieldsOf(options)];
  const merging = env ? ', or merge it into the env that you already pass' : '';
  const lines = fields.map((field) => `${field},`).join('\n');
  return lines ? [code(lines, `Add this to the options of each query()${merging}:`)] : [];
}

export function settingInstructions(
  route: Route,
  variables: Settings,
  options: Settings,
): CodeBlock[] {
  if (route === 'sdk') return sdkInstructions(variables, options);
  const exports = Object.entries(variables).map(
    ([name, value]) => `export ${name}=${shellWord(String(value))}`,
  );
  const whose = route === 'acp' ? 'the adapter’s' : 'Claude Code’s';
  return [
    exports.length > 0 && code(exports.join('\n'), `Set this in ${whose} environment:`),
    Object.keys(options).length > 0 &&
      code(
        `"_meta": ${JSON.stringify({ claudeCode: { options } })}`,
        'Add this to each request that opens or resumes a session. An ACP library may have its own name for _meta, such as agentMeta:',
      ),
  ].filter((block) => block !== false);
}

/** A Python program's Claude Code comes with its SDK, and a session file does not say what brought its own. */
const UPGRADABLE: Route[] = ['acp', 'sdk', 'cli'];

/** An upgrade keeps what a session began with, so it does not help a client that starts a new one. */
function staysInSession({ requests: [number = 0] }: Finding, { model_requests }: Report): boolean {
  const request = model_requests[number - 1];
  return request?.session === model_requests[request?.continues ?? -1]?.session;
}

/** Each snippet is one way to apply the finding's remedy. */
export function snippetsFor(finding: Finding, report: Report): CodeBlock[] {
  const { route, needs_override } = report.client;
  const snippets: CodeBlock[] = [];
  for (const change of finding.changes) {
    if (change.type !== 'release')
      snippets.push(...settingInstructions(route, variablesIn([change]), optionsIn([change])));
    else if (UPGRADABLE.includes(route) && staysInSession(finding, report))
      snippets.unshift(upgradeInstruction(route, STABLE_RESUME, needs_override));
  }
  return snippets;
}
