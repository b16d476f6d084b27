import type { Context } from '../context/context.ts';
import type { JobControl } from '../context/control.ts';
import { holdRelease, resolveVersion, type HeldRelease } from '../releases/installs.ts';

export async function install(
  context: Context,
  { version }: { version: string },
  control: JobControl,
): Promise<HeldRelease> {
  return holdRelease(context, await resolveVersion(context, version, control.signal), control);
}
