// Prints each speed target as a ratio. Linux only: memory is read from /proc.
import { cpus } from 'node:os';
import { noonZone } from '#fixtures/noon.ts';
import { markdownTable } from '#shared/document/markdown.ts';
import { largeAudit } from './audit.ts';
import { commandStart, largeRun, liveRun, longThread } from './command-line.ts';
import { largeImport, longTrace, longWatch, watchOverhead } from './conversations.ts';
import type { Ratio } from './measure.ts';
import { history, launch, memory, planUsage } from './window.ts';

const BENCHMARKS = {
  liveRun,
  launch,
  memory,
  history,
  longThread,
  watchOverhead,
  longWatch,
  largeImport,
  largeAudit,
  commandStart,
  largeRun,
  longTrace,
  planUsage,
};

const isMissed = ({ ours, theirs, target = Infinity }: Ratio): boolean => ours / theirs > target;

function rowOf(ratio: Ratio): string[] {
  const { work, against, unit, ours, theirs, spread, target } = ratio;
  return [
    work,
    against,
    `${ours.toFixed(0)} / ${theirs.toFixed(0)} ${unit}`,
    (ours / theirs).toFixed(2),
    spread?.map((one) => one.toFixed(2)).join('–') ?? '–',
    `${target ?? '–'}${isMissed(ratio) ? ' (missed)' : ''}`,
  ];
}

process.env.TZ = noonZone();
const asked = process.argv.slice(2);
const ratios: Ratio[] = [];
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.error(`Measuring ${name}…`);
  for await (const ratio of measure()) {
    console.error(`  ${rowOf(ratio).join('  ')}`);
    ratios.push(ratio);
  }
}

const head = ['Work', 'Against', 'Medians', 'Ratio', 'Spread', 'At most'];
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node.js ${process.versions.node}\n`);
console.log(markdownTable({ head, rows: ratios.map(rowOf), firstFigure: 2 }));
process.exitCode = ratios.some(isMissed) ? 1 : 0;
