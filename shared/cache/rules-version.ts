/** A digest of the code that reads and judges requests. `npm test -- --update` writes it. */
export const RULES_VERSION = '4ba53ef2';
