// Paths and programs reach the engine through these dialogs or a drop, and in no other way.
import { dialog, type BrowserWindow } from 'electron';
import type { Environment } from '#engine/platform/system.ts';

/** Linux ignores `showHiddenFiles`, so `defaultPath` is what leads into a hidden folder there. */
export async function askPathsToOpen(
  window: BrowserWindow,
  title: string,
  defaultPath?: string,
  ...more: 'multiSelections'[]
): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    defaultPath,
    // An adapter is often a link in a hidden folder, with the Node.js that it needs beside it.
    properties: ['openFile', 'showHiddenFiles', 'noResolveAliases', ...more],
  });
  return filePaths;
}

export async function askFolder(window: BrowserWindow, title: string): Promise<string[]> {
  return (await dialog.showOpenDialog(window, { title, properties: ['openDirectory'] })).filePaths;
}

export async function askPathToSave(
  window: BrowserWindow,
  name: string,
): Promise<string | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: name,
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  });
  return canceled ? undefined : filePath;
}

/** Quoted and escaped, so that no word can hide behind blank lines or invisible characters. */
export function quoted(word: string): string {
  return JSON.stringify(word).replace(
    /\p{C}/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

export async function confirmCommand(
  window: BrowserWindow,
  { command, args, env = {} }: { command: string; args: string[]; env?: Environment },
  consequence: string,
): Promise<boolean> {
  const words = [...Object.entries(env).map((pair) => pair.join('=')), command, ...args].map(
    quoted,
  );
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'Run this program with your environment?',
    detail: `${words.join(' ')}\n\n${consequence}`,
    buttons: ['Cancel', 'Run It'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

export async function confirmRisk(window: BrowserWindow, question: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'Go on?',
    detail: question,
    buttons: ['Stop', 'Go On'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
