export const DEFAULTS = { timeout_seconds: 120, min_reuse: 0.9 };

export const DEFAULT_PROCEDURE = {
  model: 'claude-opus-5',
  repeat: 1,
  grow: 0,
  continuation: false,
  rebuild_context: false,
};

/** What the operator agrees to in a live watch. */
export const DEFAULT_MAX_REQUESTS = 10;

/** Two show that a loss comes with every query. */
export const SUGGESTED_GROWTH = 2;
