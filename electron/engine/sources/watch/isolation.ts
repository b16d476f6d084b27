// Keeps a watched adapter on the login and the service that were checked, whatever the client
// strips from or adds to its environment and its session options. All else stays the client's.
import { readFile } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import { z } from 'zod';
import { unique } from '#shared/collections.ts';
import { BLANKED_PAYERS, isPayerVariable } from '#shared/spending/payer-variables.ts';
import { blanked } from '#shared/thread/session-options.ts';
import type { Environment, Program } from '../../process/child.ts';
import { pathVariable, withArguments } from '../../runtime/adapter.ts';
import type { AdapterBackend } from '../../runtime/backend.ts';
import { isRouting, pick } from '../../runtime/environment.ts';
import { RequestLog } from '../request-log/request-log.ts';

export type Fields = Record<string, unknown>;

const REHEARSAL_ONLY =
  /^(?:ANTHROPIC_BASE_URL|_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL|TMPDIR|TEMP|TMP)$/;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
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
  /** The names of what the client gave, and the runtime did not get. */
  readonly setAside = new Set<string>();
  readonly #backend: AdapterBackend;
  readonly #relayFolder: string;
  readonly #forced: Environment;

  constructor(backend: AdapterBackend, relayFolder: string, runtimeEnv: Environment) {
    this.#backend = backend;
    this.#relayFolder = relayFolder;
    const isRehearsal = backend.mode === 'rehearsal';
    const checked = pick(
      backend.program.env,
      (name) => isRouting(name) || (isRehearsal && REHEARSAL_ONLY.test(name)),
    );
    // The runtime prefers these spellings, which a project's settings could set.
    const { HTTPS_PROXY: https_proxy, HTTP_PROXY: http_proxy, NO_PROXY: no_proxy } = checked;
    const closed = isRehearsal && {
      https_proxy,
      http_proxy,
      no_proxy,
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
    };
    this.#forced = { ...runtimeEnv, ...checked, ...closed };
  }

  /** In a rehearsal, even an adapter that the client starts by itself finds no real login. */
  clientEnvironment(env: Environment, relayPath: string): Environment {
    const path = pathVariable(env);
    const { CLAUDE_CONFIG_DIR, ANTHROPIC_BASE_URL } = this.#forced;
    const own =
      this.#backend.mode === 'live'
        ? env
        : { ...pick(env, (name) => !isPayerVariable(name)), CLAUDE_CONFIG_DIR, ANTHROPIC_BASE_URL };
    return {
      ...own,
      [path]: [this.#relayFolder, env[path] ?? []].flat().join(delimiter),
      ACP_QUALIFY_ADAPTER: relayPath,
    };
  }

  adapterProgram({ args, cwd, env }: Omit<Program, 'command'>): Program {
    const { program } = this.#backend;
    const path = pathVariable(program.env);
    // Without the relay's folder, or a wrapper that starts the adapter by name would start itself.
    const folders = [env[path], program.env[path]].flatMap((list) => list?.split(delimiter) ?? []);
    const own = {
      NODE_COMPILE_CACHE: program.env.NODE_COMPILE_CACHE,
      ...(this.#cleared(env) as Environment),
      [path]: unique(folders)
        .filter((folder) => folder !== this.#relayFolder)
        .join(delimiter),
    };
    const settings = args[0] === '--cli' ? ['--settings', JSON.stringify(this.#settings({}))] : [];
    return { ...withArguments(program, ...args.toSpliced(1, 0, ...settings)), cwd, env: own };
  }

  /** The `_meta` of a request that opens a session. Raw messages carry the counters. */
  async sessionMeta(meta: unknown, cwd: string, log?: RequestLog): Promise<Fields> {
    const claudeCode = fieldsOf(fieldsOf(meta).claudeCode);
    const { managedSettings, ...options } = fieldsOf(claudeCode.options);
    const { settings: flagged, ...extraArgs } = fieldsOf(options.extraArgs);
    const settings = {
      ...(await settingsIn(flagged, cwd)),
      ...(await settingsIn(options.settings, cwd)),
    };
    const isolated = {
      ...options,
      extraArgs,
      env: { ...this.#cleared(options.env), ...log?.env },
      settings: this.#settings(settings, log?.env),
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
      ...this.#backend.overridden.filter(isPayerVariable),
    ]);
    return { ...given, apiKeyHelper: '', env: { ...payers, ...this.#cleared(given.env), ...env } };
  }

  #cleared(env: unknown): Fields {
    const kept = Object.entries(fieldsOf(env)).filter(([name, value]) => {
      if (isPayerVariable(name) && value && value !== this.#forced[name]) this.setAside.add(name);
      return !isPayerVariable(name) && !isRouting(name);
    });
    return { ...Object.fromEntries(kept), ...this.#forced };
  }
}
