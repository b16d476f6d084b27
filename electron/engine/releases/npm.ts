// The operator's own npm, with their own registry, proxy and configuration.
import { z } from 'zod';
import { Stop } from '#shared/messages/fault.ts';
import { messageOf, tryJson } from '#shared/base/input.ts';
import { ADAPTER_PACKAGE, SDK_PACKAGE } from '#shared/base/pin.ts';
import { versionSchema } from '#shared/base/schemas.ts';
import { truncate } from '#shared/base/text.ts';
import { MINUTE } from '#shared/base/time.ts';
import { stopOf, type Context } from '../context/context.ts';
import { capture } from '../platform/capture.ts';

const TIMEOUTS = { view: MINUTE, install: 30 * MINUTE };

export async function npm(
  { env, home, scrubber }: Context,
  args: [keyof typeof TIMEOUTS, ...string[]],
  signal: AbortSignal,
): Promise<string> {
  const program = { command: 'npm', args: [...args, '--json'], env, cwd: home };
  const output = await capture(program, { timeoutMs: TIMEOUTS[args[0]], signal });
  if (signal.aborted) throw stopOf(signal);
  if (output.code === 0) return output.stdout;
  const said = tryJson(z.object({ error: z.object({ summary: z.string() }) }), output.stdout);
  // The message can end up in an export, and a private registry's address names its owner.
  const why = messageOf(said?.error.summary ?? output.description).replace(
    /https?:\/\/\S+/g,
    'the registry',
  );
  throw new Stop('npm_failed', truncate(scrubber.scrub(why).replace(/\s+/g, ' '), 300));
}

const listedSchema = z.object({
  version: z.string(),
  claudeCodeVersion: z.string().optional(),
  dependencies: z.record(z.string(), z.string()).optional(),
});

async function view(
  context: Context,
  name: string,
  field: string,
  signal: AbortSignal,
): Promise<z.infer<typeof listedSchema>[]> {
  const text = await npm(
    context,
    ['view', `${name}@>=0.0.0`, 'name', 'version', field, '--fetch-retries=0'],
    signal,
  );
  // npm prints no list for a single match.
  return [tryJson(z.union([z.array(listedSchema), listedSchema]), text) ?? []].flat();
}

/** Each published release with its Claude Code version, which is that of the SDK that it names. */
export async function published(
  context: Context,
  signal: AbortSignal,
): Promise<Map<string, string | null>> {
  const [adapters, sdks] = await Promise.all([
    view(context, ADAPTER_PACKAGE, 'dependencies', signal),
    view(context, SDK_PACKAGE, 'claudeCodeVersion', signal).catch(() => []),
  ]);
  return new Map(
    adapters
      .filter(({ version }) => versionSchema.safeParse(version).success)
      .map(({ version, dependencies }) => [
        version,
        sdks.find((sdk) => sdk.version === dependencies?.[SDK_PACKAGE])?.claudeCodeVersion ?? null,
      ]),
  );
}

export async function latestVersion(context: Context, signal: AbortSignal): Promise<string> {
  const text = await npm(
    context,
    ['view', `${ADAPTER_PACKAGE}@latest`, 'version', '--fetch-retries=0'],
    signal,
  );
  return [tryJson(z.union([z.string(), z.array(z.string())]), text) ?? []].flat().at(-1) ?? '';
}
