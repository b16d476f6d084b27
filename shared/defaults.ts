export const DEFAULTS = { timeout_seconds: 120, min_reuse: 0.9 };

export const DEFAULT_PROCEDURE = {
  model: 'claude-opus-5',
  repeat: 1,
  continuation: false,
  rebuild_context: false,
};

/** What the operator agrees to in a live watch. */
export const DEFAULT_MAX_REQUESTS = 10;
