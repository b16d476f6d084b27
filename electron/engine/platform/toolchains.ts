// Where toolchains and download caches lie by default, by the variable that can name another place.
import { join } from 'node:path';
import type { Environment } from './system.ts';

export interface BaseFolders {
  config: string;
  data: string;
  state: string;
  cache: string;
}

export function baseFolders(env: Environment, home: string): BaseFolders {
  return {
    config: env.XDG_CONFIG_HOME || join(home, '.config'),
    data: env.XDG_DATA_HOME || join(home, '.local/share'),
    state: env.XDG_STATE_HOME || join(home, '.local/state'),
    cache: env.XDG_CACHE_HOME || join(home, '.cache'),
  };
}

/** Where a tool has several, they are those of Linux and of macOS. */
export function toolchainFolders(env: Environment, home: string): Record<string, string[]> {
  const { config, data, state, cache } = baseFolders(env, home);
  const inHome = (name: string): string[] => [join(home, name)];
  const cached = (name: string): string[] => [
    join(cache, name),
    join(home, 'Library/Caches', name),
  ];
  return {
    NVM_DIR: [join(home, '.nvm'), join(config, 'nvm')],
    FNM_DIR: [join(data, 'fnm'), join(home, '.fnm'), join(home, 'Library/Application Support/fnm')],
    NODENV_ROOT: inHome('.nodenv'),
    VOLTA_HOME: inHome('.volta'),
    ASDF_DATA_DIR: inHome('.asdf'),
    MISE_DATA_DIR: [join(data, 'mise')],
    MISE_STATE_DIR: [join(state, 'mise')],
    MISE_CACHE_DIR: cached('mise'),
    COREPACK_HOME: cached('node/corepack'),
    PNPM_HOME: [join(data, 'pnpm'), join(home, 'Library/pnpm')],
    BUN_INSTALL: inHome('.bun'),
    DENO_DIR: cached('deno'),
    PLAYWRIGHT_BROWSERS_PATH: cached('ms-playwright'),
    CARGO_HOME: inHome('.cargo'),
    RUSTUP_HOME: inHome('.rustup'),
    GOMODCACHE: [join(env.GOPATH || join(home, 'go'), 'pkg/mod')],
    GOCACHE: cached('go-build'),
    GRADLE_USER_HOME: inHome('.gradle'),
    PYENV_ROOT: inHome('.pyenv'),
    PIP_CACHE_DIR: cached('pip'),
    UV_CACHE_DIR: cached('uv'),
    UV_PYTHON_INSTALL_DIR: [join(data, 'uv/python')],
    UV_TOOL_DIR: [join(data, 'uv/tools')],
    RBENV_ROOT: inHome('.rbenv'),
  };
}
