// The real window, started for a made-up operator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  _electron,
  expect,
  test as base,
  type ElectronApplication,
  type Page,
} from '@playwright/test';
import { Operator, ROOT } from '#fixtures/operator.ts';
import { ROOT_FLAGS, withDisplay } from './launch.ts';
import { Steps } from './steps.ts';

/** Playwright cannot reach native dialogs, so their answers are given in the main process. */
export class Desktop extends Steps {
  readonly app: ElectronApplication;
  readonly #operator: Operator;

  constructor(app: ElectronApplication, page: Page, operator: Operator) {
    super(page);
    this.app = app;
    this.#operator = operator;
  }

  static async launch(operator: Operator): Promise<Desktop> {
    const app = await _electron.launch({
      executablePath: process.env.ELECTRON_BINARY,
      args: [ROOT, ...ROOT_FLAGS, '--data-dir', operator.dataDir],
      env: withDisplay(operator.env),
      cwd: operator.home,
      chromiumSandbox: ROOT_FLAGS.length === 0,
    });
    const page = await app.firstWindow();
    page.setDefaultTimeout(60_000);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    return new Desktop(app, page, operator);
  }

  /**
   * Runs `work` in the main process, in a task of its own. A plain `app.evaluate` interrupts
   * whatever runs there, and its result can be garbage collected before it is sent.
   */
  inMain(work, argument?: unknown) {
    return this.app.evaluate(
      async (electron, { source, given }) => {
        await new Promise(setImmediate);
        return process.getBuiltinModule('node:vm').runInThisContext(`(${source})`)(electron, given);
      },
      { source: String(work), given: argument },
    );
  }

  answerOpenDialogs(path: string): Promise<void> {
    return this.inMain(({ dialog }, chosen) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
    }, path);
  }

  async pickFile(button: string, path: string): Promise<void> {
    await this.answerOpenDialogs(path);
    await this.click(button);
  }

  /** Goes through the Export menu, and returns the text of the file. */
  async save(format: string): Promise<string> {
    const path = join(this.#operator.home, `${format} ${performance.now()}`);
    await this.inMain(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
    await this.click('Export…');
    await this.choose(format);
    await this.click('Save…');
    await expect(this.page.getByText(`Saved as ${path.split('/').at(-1)}.`)).toBeVisible();
    await this.click('Close');
    return readFileSync(path, 'utf8');
  }

  async report() {
    return JSON.parse(await this.save('JSON'));
  }

  /** Returns a way to read what the message boxes said. */
  async answerMessageBoxes(response: number) {
    await this.inMain(({ dialog }, answer) => {
      const details: string[] = (globalThis.messageBoxes = []);
      dialog.showMessageBox = async (_, { detail }) => (details.push(detail), { response: answer });
    }, response);
    return () => this.inMain(() => globalThis.messageBoxes);
  }

  clipboard(): Promise<string> {
    return this.inMain(({ clipboard }) => clipboard.readText());
  }

  menu(id: string): Promise<void> {
    return this.inMain(
      ({ Menu }, item) => Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
      id,
    );
  }

  async resize(width: number, height: number, zoom = 1): Promise<void> {
    await this.inMain(
      ({ BrowserWindow }, size) => {
        const [window] = BrowserWindow.getAllWindows();
        window.setSize(size.width, size.height);
        window.webContents.setZoomFactor(size.zoom);
      },
      { width, height, zoom },
    );
    await expect.poll(() => this.page.evaluate(() => innerWidth)).toBe(width / zoom);
  }

  /** Asks the main process as the page could, whatever its buttons allow. */
  request(name: string, argument?: unknown) {
    return this.page.evaluate((asked) => window.bridge.request(...asked), [name, argument]);
  }
}

/** Holds a live run in its second case, with counters already reported. */
export function hangSecondRequest(operator: Operator): void {
  operator.standIn.reply = (events, index) =>
    index === 1 ? { events: events.slice(0, 3), ending: 'hang' } : undefined;
}

interface Fixtures {
  operator: Operator;
  launch: () => Promise<Desktop>;
  desktop: Desktop;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async operator({}, provide) {
    const operator = await Operator.create();
    await provide(operator);
    operator.remove();
  },
  async launch({ operator }, provide) {
    const launched: Desktop[] = [];
    const errors: Error[] = [];
    await provide(async () => {
      const desktop = await Desktop.launch(operator);
      desktop.page.on('pageerror', (error) => errors.push(error));
      launched.push(desktop);
      return desktop;
    });
    for (const { app } of launched) await app.close();
    expect(errors).toEqual([]);
  },
  desktop: async ({ launch }, provide) => provide(await launch()),
});
