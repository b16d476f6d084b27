import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { formatUsd } from './figures.ts';
import { PRICE_TABLE } from './price-table.ts';
import { ratesOf } from './prices.ts';

const NAMES = [
  ...PRICE_TABLE.map(({ id }) => id).filter((id) => !['claude-2', 'claude-v1'].includes(id)),
  'claude-sonnet-4-20250514',
  'claude-haiku-4-5-20251001',
  'claude-opus-4-1-20250805',
];

test.for(NAMES)('%s costs what the table’s own library says', (model) => {
  for (const day of ['2026-02-01', '2026-12-01']) {
    for (const input_tokens of [1_000, 300_000]) {
      const options = { providerId: 'anthropic', timestamp: new Date(day) };
      const { total_price } = calcPrice({ input_tokens, output_tokens: 500 }, model, options);
      const { input, output } = ratesOf(model, input_tokens, Date.parse(day));
      expect(input * input_tokens + output * 500).toBeCloseTo(total_price, 9);
    }
  }
});

test('a suffix makes no other model, and an unknown model has no price', () => {
  expect(ratesOf('claude-opus-5[1m]', 0, null)).toEqual(ratesOf('claude-opus-5', 0, null));
  expect(['claude-opus-9', 'opus', null].map((model) => ratesOf(model, 0, null))).toEqual([
    null,
    null,
    null,
  ]);
});

test('a small price never reads as nothing', () => {
  expect([0, 0.001, 0.005, 0.999, 1234.5].map(formatUsd)).toEqual([
    '$0.00',
    'under $0.01',
    '$0.01',
    '$1.00',
    '$1,234.50',
  ]);
});
