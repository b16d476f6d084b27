// Apart from the notices, which would bring every schema into the window's first frame.
export const USAGE_SETTINGS_URL = 'https://claude.ai/settings/usage';
