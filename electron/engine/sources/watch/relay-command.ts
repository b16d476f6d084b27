// A start of the relay that speaks no ACP.
import { addAbortListener } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { mayAskModel } from '../../guard/claude-code.ts';
import type { AdapterBackend } from '../../launch/backend.ts';
import type { Watched } from './connection.ts';
import type { RelayCall } from './relay.ts';

/** For `--version` and `--cli`, which speak no ACP. Live, nothing that could reach a model passes. */
export async function relayCommand(
  { isolation, ending, adapters }: Watched,
  backend: AdapterBackend,
  call: RelayCall,
): Promise<number> {
  const { guard, live } = adapters.supervision;
  const forClaudeCode = call.args.filter((arg) => arg !== '--cli').join(' ');
  if (live && call.args.includes('--cli') && mayAskModel(forClaudeCode)) {
    await call.write(
      'stderr',
      'ACP Qualify: a live watch does not run the claude command directly, because it cannot count what that would spend.\n',
    );
    return 1;
  }
  const child = guard.startChild(
    isolation.adapterProgram(backend, call),
    (text) => void call.write('stderr', text),
  );
  const listening = addAbortListener(ending, () => void child.end(0));
  pipeline(call.stdin, child.stdin).catch(() => {});
  for await (const bytes of child.stdout) await call.write('stdout', bytes as Buffer);
  const { code } = await child.exit;
  listening[Symbol.dispose]();
  return code ?? 1;
}
