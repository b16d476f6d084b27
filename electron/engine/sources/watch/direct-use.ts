// For a client that starts Claude Code itself, through the Agent SDK or as `claude -p`: gives it the
// chosen release and a trial's options, and has the system prompts that it gives written down.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import which from 'which';
import { shellWord } from '#shared/base/commands.ts';
import { SDK_PACKAGE } from '#shared/base/pin.ts';
import type { Stage } from '../../launch/stage.ts';
import { orUndefined } from '../../platform/primitives.ts';
import type { Environment } from '../../platform/system.ts';
import { SDK_ORDERS_FILE, type SdkOrders } from '../../programs/sdk-hooks.ts';
import { pathVariable } from '../../runtime/adapter.ts';
import { storing } from '../../store/database.ts';
import type { Fields } from './fields.ts';

/** It has a file for each process that was given one, named after its id. */
export function givenPromptsIn({ scratch }: Stage): string {
  return join(scratch.root, 'given-prompts');
}

/** The ending of a file there which says that the process is the `claude` on PATH. */
export const FROM_PATH = '.from-path';

/** Early releases of the SDK hold Claude Code as a script. Later ones depend on a package for each system. */
function claudeCodeOf(sdk: string): string[] | undefined {
  const script = join(sdk, 'cli.js');
  if (existsSync(script)) return ['node', script];
  const name = `${SDK_PACKAGE}-${process.platform}-${process.arch}/claude`;
  return orUndefined(() => [createRequire(script).resolve(name)]);
}

/**
 * It becomes Claude Code, and so has the same process id. It takes its own folder off PATH, or a
 * wrapper that starts the next `claude` there would start it again.
 */
function claudeScript(command: string[], prompts: string, folder: string): string {
  return `#!/bin/sh
PATH=$(set -f; IFS=:; for one in $PATH; do [ "$one" = ${shellWord(folder)} ] || printf '%s:' "$one"; done)
PATH=\${PATH%:}
: > ${shellWord(prompts)}/$$${FROM_PATH}
note() { printf '%s\\n' "$1" >> ${shellWord(prompts)}/$$; }
flag=
for word do
  case $flag in
    --system-prompt | --append-system-prompt) note "$word" ;;
    --system-prompt-file | --append-system-prompt-file) [ -f "$word" ] && note "$(cat -- "$word")" ;;
  esac
  case $word in --system-prompt=* | --append-system-prompt=*) note "$word" ;; esac
  flag=$word
done
exec ${command.map(shellWord).join(' ')} "$@"
`;
}

export interface DirectUse {
  /** The folder of the Agent SDK that replaces the client's own. */
  sdk: string | undefined;
  options: Fields;
  /** The client's, before the relay's folder is put first on its PATH. */
  env: Environment;
}

/** `folder` is the relay's, which holds the hook. */
export function prepareDirectUse(stage: Stage, folder: string, use: DirectUse): void {
  const { sdk, options, env } = use;
  const prompts = givenPromptsIn(stage);
  const own = which.sync('claude', { path: env[pathVariable(env)], nothrow: true });
  const command = (sdk && claudeCodeOf(sdk)) || (own && [own]);
  const orders: SdkOrders = { sdk, options, prompts };
  storing(() => {
    mkdirSync(prompts);
    writeFileSync(join(folder, SDK_ORDERS_FILE), JSON.stringify(orders));
    if (command)
      writeFileSync(join(folder, 'claude'), claudeScript(command, prompts, folder), {
        mode: 0o700,
      });
  });
}
