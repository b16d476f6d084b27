// Brings the stored requests up to date, from the stored facts alone. A file is first judged by
// itself. Files that refer to each other are then judged together, as an import of them would be.
import { packRows } from '#shared/audit/rows.ts';
import { Stop } from '#shared/messages/fault.ts';
import type { StoredFile } from '../store/session-files.ts';
import type { Store } from '../store/store.ts';
import { unpackFacts, type SessionFacts } from './facts.ts';
import { judgeAlone, judgeFiles } from './judge-files.ts';

/** Each list holds a file, and those that need something of it. */
function references({ sessionFiles }: Store, files: StoredFile[]): number[][] {
  const needs = files.flatMap(({ id, needs: keys }) => keys.map((key) => ({ id, key })));
  if (needs.length === 0) return [];
  const needing = Map.groupBy(needs, ({ key }) => key);
  return files.map(({ id }) => {
    const related = [id];
    for (const key of sessionFiles.offers(id))
      for (const other of needing.get(key) ?? []) related.push(other.id);
    return related;
  });
}

/** By file: all the files that it is linked with, directly or not, and itself. */
export function linkedFiles(store: Store, files: StoredFile[]): Map<number, number[]> {
  const groups = new Map(files.map(({ id }) => [id, [id]]));
  for (const related of [...store.requests.filesThatOverlap(), ...references(store, files)]) {
    const parts = new Set(related.map((id) => groups.get(id) ?? []));
    if (parts.size === 1) continue;
    const joined = [...parts].flat().sort((a, b) => a - b);
    for (const id of joined) groups.set(id, joined);
  }
  return groups;
}

/** A file whose facts were damaged is left out, and keeps the rows that it has. */
function factsByFile({ sessionFiles }: Store, ids: number[]): Map<number, SessionFacts> {
  const found = new Map<number, SessionFacts>();
  for (const id of ids) {
    const facts = unpackFacts(sessionFiles.facts(id));
    if (facts) found.set(id, facts);
  }
  return found;
}

export function factsOfAll(store: Store, ids: number[]): SessionFacts[] {
  return [...factsByFile(store, ids).values()];
}

function rejudgeFiles(store: Store): void {
  const { sessionFiles, requests } = store;
  for (const { id } of sessionFiles.list().filter(({ isOutdated }) => isOutdated)) {
    const facts = unpackFacts(sessionFiles.facts(id));
    if (facts) sessionFiles.saveJudgement(id, judgeAlone(facts));
  }

  const files = sessionFiles.list();
  const groups = linkedFiles(store, files);
  const unlinked = files.filter(({ isLinked }) => !isLinked);
  for (const group of new Set(unlinked.map(({ id }) => groups.get(id) ?? []))) {
    if (group.length === 1) continue;
    const facts = factsByFile(store, group);
    const rows = judgeFiles([...facts.values()]);
    for (const [index, id] of [...facts.keys()].entries())
      requests.replaceOfFile(id, packRows(rows[index] ?? []));
  }
  sessionFiles.markAllLinked();
}

function rejudgeRun(store: Store, id: string): void {
  try {
    store.database.transaction(() => store.judgeRun(id));
  } catch (error) {
    // A run that can no longer be read keeps the rows that it has.
    if (!(error instanceof Stop && error.fault.code === 'store_damaged')) throw error;
  }
}

/** It comes before any query, and writes nothing where all is up to date. */
export function rejudge(store: Store): void {
  if (store.sessionFiles.list().some(({ isLinked, isOutdated }) => !isLinked || isOutdated))
    store.database.transaction(() => rejudgeFiles(store));
  for (const id of store.requests.outdatedRuns()) rejudgeRun(store, id);
}
