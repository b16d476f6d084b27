// The package that a watched client belongs to, for a client that does not name itself.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import { ADAPTER_PACKAGE, SDK_PACKAGE } from '#shared/base/pin.ts';
import type { Route } from '#shared/cache/routes.ts';
import type { ConversationRecord } from '#shared/run/record.ts';
import type { Context } from '../../context/context.ts';
import { isInside } from '../../platform/paths.ts';
import { orUndefined } from '../../platform/primitives.ts';

const dependenciesSchema = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  name: z.string().max(214).optional(),
  version: z.string().max(60).optional(),
  private: z.unknown().optional(),
  exports: z.unknown().optional(),
  bin: z.unknown().optional(),
  files: z.unknown().optional(),
  dependencies: dependenciesSchema,
  peerDependencies: dependenciesSchema,
  devDependencies: dependenciesSchema,
});
type Manifest = z.infer<typeof manifestSchema>;

const PACKAGES: Partial<Record<Route, string>> = { acp: ADAPTER_PACKAGE, sdk: SDK_PACKAGE };

function manifestIn(folder: string): Manifest | null {
  const text = orUndefined(() => readFileSync(join(folder, 'package.json'), 'utf8'));
  return text ? tryJson(manifestSchema, text.trim()) : null;
}

/** The nearest one below the home folder. */
function projectAt(folder: string, home: string): { folder: string; manifest: Manifest } | null {
  if (isInside(home, folder)) return null;
  const manifest = manifestIn(folder);
  if (manifest) return { folder, manifest };
  return dirname(folder) === folder ? null : projectAt(dirname(folder), home);
}

function takes(route: Route, { dependencies, peerDependencies }: Manifest): boolean {
  const name = PACKAGES[route];
  return name !== undefined && (name in dependencies || name in peerDependencies);
}

/** A scenario can be a small project around the client, which is then its one dependency on that route. */
function clientAmong(project: Manifest, libraries: Manifest[], route: Route): Manifest {
  const [only, ...others] = libraries;
  const isPublished = project.exports ?? project.bin ?? project.files;
  // A project installs the adapter for its library, but the SDK only to call it itself.
  const callsSdk = route === 'sdk' && takes(route, project);
  return only && others.length === 0 && !isPublished && !callsSdk ? only : project;
}

export function clientPackageAt(
  cwd: string,
  route: Route,
  { home, scrubber }: Context,
): Pick<ConversationRecord, 'client_package' | 'needs_override'> {
  const project = projectAt(cwd, home);
  if (!project) return {};
  const { folder, manifest } = project;
  const libraries = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })
    .filter((name) => name !== ADAPTER_PACKAGE)
    .map((name) => manifestIn(join(folder, 'node_modules', name)))
    .filter((one) => one !== null)
    .filter((one) => takes(route, one));
  const client = clientAmong(manifest, libraries, route);
  const { name, version } = client;
  const needs_override = libraries.length > 0;
  // A report can be pasted in public, and such a project may have nothing to do with the client.
  if (name === undefined || (client.private && !takes(route, client))) return { needs_override };
  const client_package = {
    name: scrubber.scrub(name),
    version: version ? scrubber.scrub(version) : null,
  };
  return { client_package, needs_override };
}
