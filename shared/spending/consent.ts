import { z } from 'zod';

/** What the operator stated before spending. It holds for one run. */
export const consentSchema = z.object({
  credits: z.enum(['off', 'allowed']).nullable().default(null),
  credits_just_turned_off: z.boolean().default(false),
  /** The operator's word is enough, should the runtime not be able to say. */
  credits_unverified: z.boolean().default(false),
});

export type Consent = z.infer<typeof consentSchema>;
