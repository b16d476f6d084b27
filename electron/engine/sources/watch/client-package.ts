// The package that a watched client belongs to, for a client that does not name itself.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { tryJson } from '#shared/base/input.ts';
import { ADAPTER_PACKAGE, SDK_PACKAGE } from '#shared/base/pin.ts';
import type { ClientPackage } from '#shared/run/record.ts';
import { isInside } from '../../platform/paths.ts';
import { orUndefined } from '../../platform/primitives.ts';

const dependenciesSchema = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  name: z.string().max(214).optional(),
  version: z.string().max(60).optional(),
  exports: z.unknown().optional(),
  bin: z.unknown().optional(),
  files: z.unknown().optional(),
  dependencies: dependenciesSchema,
  peerDependencies: dependenciesSchema,
  devDependencies: dependenciesSchema,
});
type Manifest = z.infer<typeof manifestSchema>;

const WAYS_TO_CLAUDE = [ADAPTER_PACKAGE, SDK_PACKAGE];

function manifestIn(folder: string): Manifest | null {
  const text = orUndefined(() => readFileSync(join(folder, 'package.json'), 'utf8'));
  return text ? tryJson(manifestSchema, text.trim()) : null;
}

function reachesClaude({ dependencies, peerDependencies }: Manifest): boolean {
  return WAYS_TO_CLAUDE.some((name) => name in dependencies || name in peerDependencies);
}

/** A scenario can be a small project around the client, which is then the dependency that reaches Claude. */
function clientIn(folder: string, project: Manifest): Manifest {
  const isPublished = project.exports ?? project.bin ?? project.files;
  if (isPublished) return project;
  const dependency = Object.keys({ ...project.dependencies, ...project.devDependencies })
    .filter((name) => !WAYS_TO_CLAUDE.includes(name))
    .map((name) => manifestIn(join(folder, 'node_modules', name)))
    .find((one) => one && reachesClaude(one));
  return dependency ?? project;
}

/** That of the nearest project below the home folder. */
export function clientPackageAt(folder: string, home: string): ClientPackage | undefined {
  if (isInside(home, folder)) return undefined;
  const project = manifestIn(folder);
  if (!project)
    return dirname(folder) === folder ? undefined : clientPackageAt(dirname(folder), home);
  const { name, version = null } = clientIn(folder, project);
  return name === undefined ? undefined : { name, version };
}
