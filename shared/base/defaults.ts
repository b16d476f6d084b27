export const DEFAULTS = { timeout_seconds: 120, min_reuse: 1 };

/** What the operator agrees to in a live watch. */
export const DEFAULT_MAX_REQUESTS = 10;
