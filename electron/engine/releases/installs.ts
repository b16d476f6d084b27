// The releases that are installed. A folder only gets its version's name once it is whole, and a
// lock on each keeps two consoles from installing it twice or removing it while it runs.
import { existsSync } from 'node:fs';
import { mkdir, readFile, readdir, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare } from 'semver';
import { z } from 'zod';
import { unique } from '#shared/base/collections.ts';
import { Stop } from '#shared/messages/fault.ts';
import { InputError, messageOf, parseInput, tryJson } from '#shared/base/input.ts';
import { LIMITS } from '#shared/base/limits.ts';
import { ADAPTER_NAME, ADAPTER_PACKAGE, SDK_PACKAGE } from '#shared/base/pin.ts';
import { formatSize, type Catalogue, type Release } from '#shared/releases/release.ts';
import { versionSchema } from '#shared/base/schemas.ts';
import { stopOf, type Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { remove } from '../platform/remove.ts';
import { tryLock } from '../store/lock.ts';
import { latestVersion, npm, published } from './npm.ts';

const FACTS = 'release.json';
const POLL_MS = 200;
const PROGRESS_MS = 5_000;

const factsSchema = z.object({ claude_code: z.string().nullable(), bytes: z.number() });
const sdkSchema = z.object({
  claudeCodeVersion: z.string().optional(),
  optionalDependencies: z.record(z.string(), z.string()).default({}),
});

/** A release that stays on disk until `letGo` is called. */
export interface HeldRelease {
  version: string;
  adapter: string;
  letGo: () => void;
}

/** "latest" is whatever the registry says now. */
export async function resolveVersion(
  context: Context,
  text: string,
  signal: AbortSignal,
): Promise<string> {
  const version =
    text.trim().toLowerCase() === 'latest' ? await latestVersion(context, signal) : text;
  return parseInput(versionSchema, version, `The release “${text}”`);
}

function placesOf(
  { releasesDir }: Context,
  version: string,
): Record<'whole' | 'partial' | 'lock', string> {
  const whole = join(releasesDir, version);
  return {
    whole,
    partial: join(releasesDir, 'partial', version),
    lock: join(releasesDir, 'locks', version),
  };
}

/** The version, if this is the path of an adapter that the console has installed. */
export function releaseAt({ releasesDir }: Context, adapter: string | undefined): string | null {
  if (!adapter?.startsWith(releasesDir + sep)) return null;
  return versionSchema.safeParse(relative(releasesDir, adapter).split(sep)[0]).data ?? null;
}

function readJson<T>(schema: z.ZodType<T>, path: string): Promise<T | null> {
  return readFile(path, 'utf8').then(
    (text) => tryJson(schema, text),
    () => null,
  );
}

async function sizeOf(folder: string): Promise<number> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  const files = entries.filter((entry) => entry.isFile());
  const stats = await Promise.all(
    files.map(({ parentPath, name }) => stat(join(parentPath, name)).catch(() => null)),
  );
  return stats.reduce((sum, one) => sum + (one?.size ?? 0), 0);
}

/** The one that was used longest ago comes first. */
export async function installedReleases({ releasesDir }: Context): Promise<Release[]> {
  const found = await Promise.all(
    (await readdir(releasesDir).catch(() => [])).map(async (version) => {
      const path = join(releasesDir, version, FACTS);
      const [facts, times] = await Promise.all([
        readJson(factsSchema, path),
        stat(path).catch(() => null),
      ]);
      return facts && times
        ? [{ release: { version, installed: true, ...facts }, used: times.mtimeMs }]
        : [];
    }),
  );
  return found
    .flat()
    .toSorted((a, b) => a.used - b.used)
    .map(({ release }) => release);
}

export async function catalogue(context: Context, signal: AbortSignal): Promise<Catalogue> {
  let problem: string | null = null;
  const listed = await published(context, signal).catch((error: unknown) => {
    if (signal.aborted) throw error;
    problem = `Only the installed releases are known. ${messageOf(error)}`;
    return new Map<string, string | null>();
  });
  const own = await installedReleases(context);
  const versions = unique([...listed.keys(), ...own.map(({ version }) => version)]).sort(compare);
  const releases = versions.map(
    (version) =>
      own.find((one) => one.version === version) ?? {
        version,
        installed: false,
        claude_code: listed.get(version) ?? null,
        bytes: null,
      },
  );
  return { releases, problem };
}

/** False if the release is in use. */
function discard(context: Context, version: string): boolean {
  const { whole, partial, lock } = placesOf(context, version);
  const unlock = tryLock(lock);
  if (!unlock) return false;
  try {
    remove(join(whole, FACTS));
    for (const folder of [whole, partial]) remove(folder);
    return true;
  } finally {
    unlock();
  }
}

export function removeRelease(context: Context, version: string): void {
  if (!existsSync(placesOf(context, version).whole))
    throw new InputError(`${version} is not installed.`);
  if (!discard(context, version))
    throw new InputError(`${version} is in use, and was not removed.`);
}

/** Also removes what a console that was killed left half installed. */
async function keepUnderLimit(context: Context): Promise<void> {
  const releases = await installedReleases(context);
  const begun = await readdir(join(context.releasesDir, 'partial'));
  for (const version of begun)
    if (!releases.some((one) => one.version === version)) discard(context, version);
  let size = releases.reduce((sum, { bytes }) => sum + Number(bytes), 0);
  for (const { version, bytes } of releases)
    if (size > LIMITS.releasesBytes && discard(context, version)) size -= Number(bytes);
}

async function install(
  context: Context,
  version: string,
  { signal, onProgress }: JobControl,
): Promise<void> {
  const { whole, partial } = placesOf(context, version);
  const onActivity = (activity: string): void => onProgress?.({ activity });
  let isOver = false;
  const tellSize = (bytes: number): unknown =>
    isOver || onActivity(`Installing ${version}: ${formatSize(bytes)} so far`);
  const progress = setInterval(() => void sizeOf(partial).then(tellSize), PROGRESS_MS);
  onActivity(`Installing ${version}`);
  try {
    for (const folder of [whole, partial]) remove(folder);
    await mkdir(partial, { recursive: true });
    const flags = [
      '--global=false',
      '--include=optional',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      // Offline, npm would otherwise wait for over a minute between its tries.
      '--fetch-retry-mintimeout=1000',
      '--fetch-retry-maxtimeout=2000',
    ];
    await npm(
      context,
      ['install', '--prefix', partial, ...flags, `${ADAPTER_PACKAGE}@${version}`],
      signal,
    );

    // npm passes over an optional package that it fails to get, and Claude Code is one.
    const modules = join(partial, 'node_modules');
    const sdk = await readJson(sdkSchema, join(modules, SDK_PACKAGE, 'package.json'));
    const binaries = Object.keys(sdk?.optionalDependencies ?? {}).filter((name) =>
      name.startsWith(SDK_PACKAGE),
    );
    if (binaries.length > 0 && !binaries.some((name) => existsSync(join(modules, name))))
      throw new Stop('npm_failed', 'The installation has no Claude Code for this system');
    const facts = { claude_code: sdk?.claudeCodeVersion ?? null, bytes: await sizeOf(partial) };
    await writeFile(join(partial, FACTS), JSON.stringify(facts));
    await rename(partial, whole);
  } catch (error) {
    try {
      remove(partial);
    } catch {
      // The next install clears it, and the first error is the one to tell.
    }
    throw error instanceof Stop
      ? error
      : new Stop('npm_failed', context.scrubber.scrub(messageOf(error)));
  } finally {
    isOver = true;
    clearInterval(progress);
  }
}

/** Installs the release if need be. */
export async function holdRelease(
  context: Context,
  version: string,
  control: JobControl,
): Promise<HeldRelease> {
  const { whole, lock } = placesOf(context, version);
  const facts = join(whole, FACTS);
  // Another version can have been installed into its folder, which is then made anew.
  const isWhole = async (): Promise<boolean> =>
    existsSync(facts) &&
    (
      await readJson(
        z.object({ version: z.string() }),
        join(whole, 'node_modules', ADAPTER_PACKAGE, 'package.json'),
      )
    )?.version === version;
  for (let isNew = false; !control.signal.aborted;) {
    const letGo = tryLock(lock, 'shared');
    if (letGo && (await isWhole())) {
      await utimes(facts, new Date(), new Date());
      if (isNew) await keepUnderLimit(context);
      return { version, adapter: join(whole, 'node_modules', '.bin', ADAPTER_NAME), letGo };
    }
    letGo?.();
    const unlock = tryLock(lock);
    if (unlock) {
      if (isNew) {
        unlock();
        throw new Stop('npm_failed', `npm installed a different version than ${version}`);
      }
      isNew = !(await isWhole());
      await (isNew ? install(context, version, control) : Promise.resolve()).finally(unlock);
    } else {
      control.onProgress?.({
        activity: `Waiting for another ACP Qualify process to install ${version}`,
      });
      await sleep(POLL_MS);
    }
  }
  throw stopOf(control.signal);
}
