// What a user does in the page, by the names that they see.
import { expect, type Locator, type Page } from '@playwright/test';

type ModeName = 'Rehearsal' | 'Live' | 'Replay';

export class Steps {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  click(name: string | RegExp): Promise<void> {
    return this.button(name).click();
  }

  choose(name: string): Promise<void> {
    return this.page.getByRole('radio', { name, exact: true }).check();
  }

  tick(name: string): Promise<void> {
    return this.page.getByRole('checkbox', { name }).check();
  }

  fill(label: string, text: string): Promise<void> {
    return this.page.getByLabel(label, { exact: true }).fill(text);
  }

  unfold(title: string): Promise<void> {
    return this.page.locator('summary', { hasText: title }).click();
  }

  sees(text: string | RegExp): Promise<void> {
    return expect(this.page.getByRole('main').getByText(text).first()).toBeVisible();
  }

  isOn(heading: string | RegExp): Promise<void> {
    return expect(this.page.getByRole('heading', { name: heading }).first()).toBeVisible();
  }

  /** A row of the history, or of the recent results. */
  row(name: string | RegExp): Locator {
    return this.page.getByRole('table', { name: /results/i }).getByRole('row', { name });
  }

  /** From anywhere, to the newest result whose row reads like that. */
  async open(name: string | RegExp): Promise<void> {
    await this.click('History');
    await this.row(name).first().getByRole('rowheader').getByRole('button').first().click();
  }

  /** To the options of a new run, with all of them in view. */
  async toAllOptions(): Promise<void> {
    await this.click('Run');
    await this.unfold('More options');
  }

  async toChecks(mode: ModeName): Promise<void> {
    await this.click('Run');
    await this.choose(mode);
    await this.click('Check prerequisites');
  }

  /** From the prerequisites to the reading before the run. */
  async toBefore(credits: string): Promise<void> {
    await this.click('Continue');
    await this.isOn('Paid Usage credits');
    await this.choose(credits);
    await this.click('Agree and continue');
  }

  /** From the prerequisites to the button that starts the cases. A live run gets no reading. */
  async toStart(credits?: string): Promise<void> {
    if (!credits) return this.click('Continue');
    await this.toBefore(credits);
    await this.click('Skip');
  }

  /** From the first screen until the cases have started. */
  async start(mode: ModeName): Promise<void> {
    await this.toChecks(mode);
    await this.toStart(mode === 'Live' ? 'Credits are off' : undefined);
    await this.click(/^(?:Start the|(?:Send|Allow) \d+ requests)/);
  }

  /** From the first screen until the watch has started. */
  async watch(mode: ModeName, command: string): Promise<void> {
    await this.click('Run');
    await this.choose('Watch your client');
    await this.fill('Command', command);
    await this.start(mode);
  }

  /** From a run in progress. A live run gets no reading. */
  async toReport(): Promise<void> {
    const next = this.button('Continue');
    await next.or(this.button('Export…')).waitFor();
    if (await next.isVisible()) {
      await next.click();
      await this.click('Skip');
    }
    await this.isOn(/^Report$/);
  }
}
