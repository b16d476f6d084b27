// Keeps a watched adapter on the login and the service that were checked, whatever the client
// strips from or adds to its environment and its session options. All else stays the client's.
import { readFile } from 'node:fs/promises';
import { basename, delimiter, dirname, resolve } from 'node:path';
import { z } from 'zod';
import { unique } from '#shared/base/collections.ts';
import { BLANKED_PAYERS, isPayerVariable } from '#shared/spending/payer-variables.ts';
import { blanked } from '#shared/thread/session-options.ts';
import { IGNORE_SETTINGS_HOSTS, detoursIn, projectEnvs } from '../../guard/routes.ts';
import type { Program } from '../../platform/child.ts';
import type { Environment } from '../../platform/system.ts';
import { findAdapter, pathVariable, withArguments, type Adapter } from '../../runtime/adapter.ts';
import type { AdapterBackend } from '../../launch/backend.ts';
import { isRouting, pick } from '../../runtime/environment.ts';
import type { Stage } from '../../launch/stage.ts';
import { RequestLog } from '../../request-log/request-log.ts';
import type { ClientCommand } from './client.ts';
import { fieldsOf, type Fields } from './fields.ts';
import { programsOffIn } from './home/claude-files.ts';
import { toolVariables } from './home/tools.ts';
import { hookIn, type RelayCall } from './relay.ts';
import { SettingsCheck } from './settings-check.ts';

const REHEARSAL_ONLY =
  /^(?:ANTHROPIC_BASE_URL|_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL|TMPDIR|TEMP|TMP)$/;

const FOR_THE_CLIENT =
  /^(?:HOME|USERPROFILE|CLAUDE_CONFIG_DIR|ANTHROPIC_BASE_URL|_CLAUDE_CODE_\w+)$/;

/** Each would take lines out of the debug log, by which live requests are counted. */
const DEBUG_FLAGS = /^(?:debug|debug-to-stderr|debug-file|d2e)$/;

export interface IsolationChoices {
  /** Variables for Claude Code, and options for each session, that the watch adds. */
  runtimeEnv: Environment;
  addedOptions?: Fields;
  withPrograms: boolean;
}

/** A path or JSON text, as Claude Code's --settings takes it, or the settings themselves. */
async function settingsIn(value: unknown, cwd: string): Promise<Fields> {
  if (typeof value !== 'string') return fieldsOf(value);
  const text = value.trimStart().startsWith('{')
    ? value
    : await readFile(resolve(cwd, value), 'utf8');
  return z.looseObject({}).parse(JSON.parse(text));
}

export class WatchIsolation {
  /** Claude Code would not load the settings of one of the client's sessions. */
  hadInvalidSettings = false;
  /** The names of what the client gave, and the runtime did not get. */
  readonly setAside = new Set<string>();
  readonly #stage: Stage;
  readonly #relayFolder: string;
  readonly #choices: IsolationChoices;
  readonly #forced: Environment;
  readonly #settingsCheck: SettingsCheck;

  constructor(stage: Stage, relayFolder: string, choices: IsolationChoices) {
    this.#stage = stage;
    this.#choices = choices;
    this.#settingsCheck = new SettingsCheck(stage);
    this.#relayFolder = relayFolder;
    const isRehearsal = stage.mode === 'rehearsal';
    const checked = pick(
      stage.env,
      (name) => isRouting(name) || (isRehearsal && REHEARSAL_ONLY.test(name)),
    );
    const closed = isRehearsal && { ENABLE_CLAUDEAI_MCP_SERVERS: 'false' };
    this.#forced = { ...choices.runtimeEnv, ...checked, ...closed };
  }

  /** In a rehearsal, a Claude Code that the client starts by itself gets the watch's variables too, and no real login. */
  async clientEnvironment(client: ClientCommand, relayPath: string): Promise<Environment> {
    const env = { ...this.#stage.context.env, ...client.env };
    const path = pathVariable(env);
    const own =
      this.#stage.mode === 'live'
        ? env
        : {
            ...pick(env, (name) => !isPayerVariable(name)),
            ...toolVariables(env, this.#stage),
            ...this.#choices.runtimeEnv,
            ...pick(this.#forced, (name) => FOR_THE_CLIENT.test(name)),
            ...(await this.#againstDetoursIn(client.cwd)),
          };
    return {
      ...own,
      [path]: [this.#relayFolder, env[path] ?? []].flat().join(delimiter),
      NODE_OPTIONS: [this.#hookOption, env.NODE_OPTIONS ?? []].flat().join(' '),
      ACP_QUALIFY_ADAPTER: relayPath,
    };
  }

  /** The adapter that the client would have started, had the relay not stood in its way. */
  adapterOf({ env, node }: RelayCall): Adapter | null {
    const { ACP_QUALIFY_SCRIPT: path } = env;
    if (path)
      return {
        path,
        source: 'client',
        node: /^node(?:\.exe)?$/.test(basename(node)) ? node : undefined,
      };
    const { context } = this.#stage;
    return findAdapter({ ...context, env: { PATH: this.#pathOf(env, context.env) } });
  }

  get #hookOption(): string {
    return `--require ${JSON.stringify(hookIn(this.#relayFolder))}`;
  }

  /** Without the relay's folder, or a wrapper that starts the adapter by name would start itself. */
  #pathOf(...environments: Environment[]): string {
    const folders = environments.flatMap((env) => env[pathVariable(env)]?.split(delimiter) ?? []);
    return unique(folders)
      .filter((folder) => folder !== this.#relayFolder)
      .join(delimiter);
  }

  /** The variable also hides the models that settings name, so it is given only where it is needed. */
  async #againstDetoursIn(cwd: string): Promise<Environment> {
    const { rule } = this.#stage;
    if (rule.kind !== 'rehearsed') return {};
    const layers = [...Object.values(await projectEnvs(cwd)), rule.managed];
    if (layers.every((env) => detoursIn(env, rule.simulator).length === 0)) return {};
    return { [IGNORE_SETTINGS_HOSTS.name]: IGNORE_SETTINGS_HOSTS.value };
  }

  /** The adapter also starts Claude Code outside any session, so it gets the log's variables itself. */
  adapterProgram(
    { program, adapter }: AdapterBackend,
    { args, cwd, env }: RelayCall,
    log?: RequestLog,
  ): Program {
    const { ACP_QUALIFY_SCRIPT: _, NODE_OPTIONS, ...given } = env;
    const own = {
      NODE_COMPILE_CACHE: program.env.NODE_COMPILE_CACHE,
      ...(this.#cleared(given) as Environment),
      ...(this.#stage.mode === 'rehearsal' && toolVariables(given, this.#stage)),
      ...log?.env,
      NODE_OPTIONS: NODE_OPTIONS?.replaceAll(this.#hookOption, '').trim() || undefined,
      [pathVariable(program.env)]: this.#pathOf(
        { PATH: adapter.node && dirname(adapter.node) },
        env,
        program.env,
      ),
    };
    const settings = args[0] === '--cli' ? ['--settings', JSON.stringify(this.#settings({}))] : [];
    return { ...withArguments(program, ...args.toSpliced(1, 0, ...settings)), cwd, env: own };
  }

  /** The `_meta` of a request that opens a session. Raw messages carry the counters. */
  async sessionMeta(
    backend: AdapterBackend,
    meta: unknown,
    cwd: string,
    log?: RequestLog,
  ): Promise<Fields> {
    const claudeCode = fieldsOf(fieldsOf(meta).claudeCode);
    const { managedSettings, ...options } = fieldsOf(claudeCode.options);
    const { settings: flagged, ...flags } = fieldsOf(options.extraArgs);
    const extraArgs = Object.fromEntries(
      Object.entries(flags).filter(([name]) => !log || !DEBUG_FLAGS.test(name)),
    );
    const given = {
      ...(await settingsIn(flagged, cwd)),
      ...(await settingsIn(options.settings, cwd)),
    };
    const isValid =
      Object.keys(given).length === 0 ||
      (await this.#settingsCheck.loads(backend, this.#settings(given)));
    this.hadInvalidSettings ||= !isValid;
    const { mode, context } = this.#stage;
    const mayRunPrograms = mode === 'live' || this.#choices.withPrograms;
    const programsOff = mayRunPrograms ? {} : programsOffIn(cwd, context);
    const isolated = {
      ...options,
      ...this.#choices.addedOptions,
      extraArgs,
      env: { ...this.#cleared(options.env), ...(await this.#againstDetoursIn(cwd)), ...log?.env },
      settings: this.#settings({ ...(isValid && given), ...programsOff }, log?.env),
      ...(log && { debugFile: log.debugFile }),
      ...(managedSettings !== undefined && {
        managedSettings: this.#settings(fieldsOf(managedSettings)),
      }),
    };
    return {
      ...fieldsOf(meta),
      claudeCode: { ...claudeCode, emitRawSDKMessages: true, options: isolated },
    };
  }

  /** These outrank the user's and the project's settings files, which a watched session still reads. */
  #settings(given: Fields, env?: Environment): Fields {
    if (given.apiKeyHelper) this.setAside.add('apiKeyHelper');
    const payers = blanked([
      ...BLANKED_PAYERS,
      ...this.#stage.isolation.overridden.filter(isPayerVariable),
    ]);
    return { ...given, apiKeyHelper: '', env: { ...payers, ...this.#cleared(given.env), ...env } };
  }

  #cleared(env: unknown): Fields {
    const kept = Object.entries(fieldsOf(env)).filter(([name, value]) => {
      if (name === IGNORE_SETTINGS_HOSTS.name && value === IGNORE_SETTINGS_HOSTS.value) return true;
      if (isPayerVariable(name) && value && value !== this.#forced[name]) this.setAside.add(name);
      return !isPayerVariable(name) && !isRouting(name);
    });
    return { ...Object.fromEntries(kept), ...this.#forced };
  }
}
