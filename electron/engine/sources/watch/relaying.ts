// The middle of a watch: from the relay's opening until the client and its adapters are gone.
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import which from 'which';
import { Stop, throwIfFault, whatHappened, type Fault } from '#shared/fault.ts';
import { plural } from '#shared/figures.ts';
import { LIMITS } from '#shared/limits.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import { warning } from '#shared/schemas.ts';
import { BLANKED_PAYERS } from '#shared/spending/payer-variables.ts';
import { stopOf, type Context } from '../../context.ts';
import type { JobControl } from '../../jobs/control.ts';
import { GRACE_MS, type Environment, type Exit } from '../../process/child.ts';
import { pathVariable } from '../../runtime/adapter.ts';
import type { AdapterBackend } from '../../runtime/backend.ts';
import { configFolder } from '../../runtime/environment.ts';
import { Recorder } from '../../trace/recorder.ts';
import { LiveRequests } from '../request-log/live-requests.ts';
import { runClient, type ClientCommand } from './client.ts';
import { relayConnection, type Watched } from './connection.ts';
import { WatchIsolation } from './isolation.ts';
import { RehearsalHome } from './rehearsal-home.ts';
import { relayCommand } from './relay-command.ts';
import { openRelay } from './relay.ts';

/** A client that has not started the relay by now may be using an adapter of its own. */
const UNUSED_WARNING_MS = 10_000;
const NOT_YET_USED =
  'The client has not started the relay yet. If it starts an adapter by a path of its own or with npx, stop it: that is not watched, and may use the real service.';

interface WatchSetup {
  context: Context;
  client: ClientCommand | undefined;
  control: JobControl;
  recorder: Recorder<ConversationRecord>;

  runtimeEnv: Environment;
  timeoutSeconds: number | undefined;
  /** From its call on, a cancel is the normal end, which it awaits. */
  untilFinished: (ending: AbortSignal) => Promise<void>;
}

function clientFault({ started, code, description }: Exit): Fault | null {
  // A failure to start would quote the command, which no export may hold.
  return code === 0
    ? null
    : { code: 'client_failed', detail: started ? description : 'It could not be started' };
}

export async function relayUntilDone(
  backend: AdapterBackend,
  live: LiveRequests | undefined,
  setup: WatchSetup,
): Promise<void> {
  const { context, client, control, recorder, timeoutSeconds } = setup;
  const { record, ledger } = recorder;
  const folder = join(backend.scratch.root, 'bin');
  const isolation = new WatchIsolation(backend, folder, setup.runtimeEnv);
  const config =
    backend.mode === 'rehearsal' ? configFolder({ ...context, env: backend.program.env }) : null;
  const rehearsalHome = config === null ? null : new RehearsalHome(context, config);
  const [over, halt] = [new AbortController(), new AbortController()];
  const ending = AbortSignal.any([recorder.signal, over.signal]);
  setMaxListeners(0, ending, halt.signal);
  let invalidLines = 0;

  const watched: Watched = {
    recorder,
    live,
    isolation,

    rules: {
      credits: record.options.credits,
      setAside: BLANKED_PAYERS,
      limit: record.options.max_requests ?? Infinity,
      isOnePerPrompt: false,
    },
    ending,
    halted: halt.signal,
    stop(fault) {
      halt.abort();
      recorder.stop(fault);
      over.abort();
    },
    onRefusal(fault) {
      recorder.stop(fault);
      control.onProgress?.({ warning: `A prompt was refused. ${whatHappened(fault)}` });
    },
    onOpening: async (params, call) => rehearsalHome?.noteSession(params, call),
    onInvalidLine: () => (invalidLines += 1),
  };
  const calls = new Set<Promise<number>>();
  const node = which.sync('node', { path: backend.program.env[pathVariable(backend.program.env)] });
  const relay = await openRelay(
    { folder, node, packageRoot: context.packageRoot },
    async (call) => {
      if (calls.size >= LIMITS.watchAdapters)
        watched.stop({
          code: 'watch_too_large',
          detail: `The client ran over ${LIMITS.watchAdapters} adapters at once`,
        });
      if (ending.aborted) return 1;
      const isCommand = call.args.some((arg) =>
        ['--cli', '--version', '-v', '--help'].includes(arg),
      );
      const served = (isCommand ? relayCommand : relayConnection)(watched, call);
      calls.add(served);
      return served.finally(() => calls.delete(served));
    },
  );

  const timers = [
    client &&
      setTimeout(
        () => ledger.connections.length === 0 && control.onProgress?.({ warning: NOT_YET_USED }),
        UNUSED_WARNING_MS,
      ),
    timeoutSeconds &&
      setTimeout(watched.stop, timeoutSeconds * 1000, {
        code: 'client_failed',
        detail: `It had not ended after ${timeoutSeconds} s`,
      }),
  ];
  let failure: Fault | null = null;
  try {
    // The front hears of any warning from the checks before the client can spend.
    await recorder.flush();
    control.onProgress?.(
      client
        ? { activity: 'Watching your client.' }
        : { relay: { path: relay.path, configFolder: config } },
    );
    if (client) {
      const env = isolation.clientEnvironment({ ...context.env, ...client.env }, relay.path);

      const exit = await runClient(client, env, { ...control, signal: ending });
      recorder.append({ type: 'client_exited', code: exit.code });
      failure = clientFault(exit);
      if (failure && !exit.started) recorder.stop(failure);
    } else {
      await setup.untilFinished(ending);
    }
  } finally {
    timers.forEach((timer) => clearTimeout(timer || undefined));
    // An adapter can belong to a daemon, which outlives the command.
    over.abort();
    const cutOff = setTimeout(relay.close, 2 * GRACE_MS);
    await Promise.allSettled(calls);
    clearTimeout(cutOff);
    relay.close();
  }

  recorder.append({
    type: 'set_aside',
    names: [...isolation.setAside].map(context.scrubber.scrub),
  });
  const notices = [
    rehearsalHome && ledger.connections.length > 0 ? await rehearsalHome.notice() : null,
    warning(
      'lines_invalid',
      invalidLines > 0,
      `${plural(invalidLines, 'line')} could not be read as JSON-RPC, and went on unchanged.`,
    ),
  ];
  for (const notice of notices) if (notice) recorder.append({ type: 'notice', notice });
  if (recorder.signal.aborted) throw stopOf(recorder.signal);
  if (ledger.connections.length === 0) {
    throw new Stop(
      'relay_unused',
      ledger.requests.length > 0 ? 'Some of its requests reached the simulator' : undefined,
    );
  }
  throwIfFault(failure);
}
