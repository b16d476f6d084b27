// The built-in thread. Changing its text changes its digest, and so needs a new shipped recording.
import type { Thread, ThreadMessage } from './thread.ts';

const GOODS = [
  'oak shelving',
  'printed menus',
  'garden tools',
  'linen napkins',
  'window blinds',
  'copper pans',
  'wall clocks',
];
const BUYERS = [
  'the harbour bakery',
  'the hillside library',
  'the corner workshop',
  'the river school',
  'the market florist',
];
const DELIVERIES = [
  'by van in the morning',
  'by post in two parcels',
  'on a pallet at the side door',
];
const TOPICS = [
  'deposits',
  'late payments',
  'returns',
  'credit notes',
  'rounding',
  'discounts',
  'delivery charges',
  'reminders',
  'part payments',
  'addresses',
  'archiving',
  'disputes',
  'samples',
  'repairs',
  'standing orders',
  'receipts',
];

const CLOSED_INVOICES = 24;
const ACTIVE = 'INV-1042';

function pick(choices: string[], index: number): string {
  return choices[index % choices.length] ?? '';
}

function rule(topic: string, index: number): string {
  return `Rule ${index + 1}, on ${topic}. When a question about ${topic} comes up, look at what the conversation has already recorded before you answer, and use only that. Keep the wording of the original entry, do not guess at an amount or a date that nobody has stated, and never treat a closed invoice as open again. If two entries about ${topic} disagree, the later one is the one that counts. Say no more than was asked for.`;
}

function closedInvoice(index: number): ThreadMessage[] {
  const id = `INV-${1001 + index}`;
  const goods = pick(GOODS, index);
  const buyer = pick(BUYERS, index);
  return [
    {
      role: 'user',
      content: `Please record invoice ${id}. It covers an order of ${goods} for ${buyer}, which was delivered ${pick(DELIVERIES, index)} and checked on arrival. Nothing was missing or damaged, the buyer paid the whole amount within the agreed term, and the receipt has been sent. There is nothing left to do, so the invoice can be closed and filed with the others.`,
    },
    {
      role: 'assistant',
      content: `I have recorded invoice ${id} for ${buyer}, covering ${goods}. It was delivered, checked and paid in full, so it is now closed and filed. It needs no reminder and is not the active one.`,
    },
  ];
}

export const INVOICE_THREAD: Thread = {
  system: [
    'You keep the invoice book of a small made-up supplier. Answer from the conversation alone, as briefly as you can.',
    ...TOPICS.map(rule),
  ].join('\n\n'),
  history: [
    ...Array.from({ length: CLOSED_INVOICES }, (_, index) => closedInvoice(index)).flat(),
    {
      role: 'user',
      content: `A new order has come in and is not paid yet. From now on, the active invoice is ${ACTIVE}.`,
    },
    {
      role: 'assistant',
      content: 'Understood. I have noted it, and every earlier invoice stays closed.',
    },
  ],
  prompt: 'What is the id of the active invoice? Reply with that id and nothing else.',
  expected: ACTIVE,
};

/** Answers from the prompt alone, as a model would: a lost history gives a wrong answer. */
export function answerInvoicePrompt(prompt: string): string {
  return /the active invoice is (INV-\d+)/.exec(prompt)?.[1] ?? 'I have no active invoice.';
}
