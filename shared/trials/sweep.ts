import type { Conclusion, Runner } from './search.ts';
import { onRelease } from './trial.ts';

export async function sweep(runner: Runner, releases: string[]): Promise<Conclusion> {
  for (const [index, release] of releases.entries()) {
    const note = `${index + 1} of ${releases.length}`;
    await runner.run(onRelease(release), { note, next: releases[index + 1] });
  }
  return { code: 'swept' };
}
