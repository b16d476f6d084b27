/** A digest of the code that reads and judges requests. `npm test -- --update` writes it. */
export const RULES_VERSION = '64653e3f';
