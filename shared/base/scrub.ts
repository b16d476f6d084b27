import { escapeRegExp } from './text.ts';

const KEY_PREFIXES =
  'sk[-_]|gh[pousr]_|github_pat_|glpat-|xai-|gsk_|hf_|pplx-|r8_|nvapi-|csk-|fw_|npm_|xox[abpsr]-|rk_live_|whsec_|dop_v1_|pypi-|GOCSPX-|hvs\\.|SG\\.|ya29\\.';
const SECRET_FIELD =
  '(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|account|private|secret)[_-]?key)';
const SECRET_NAME = '(?:api[_-]?key|token|secret|passw(?:or)?d)';

/** A model on Bedrock or Vertex is named by a path that holds the cloud account. */
export const CLOUD_ACCOUNT =
  /(?<=\barn(?::|%3A)aws[\w-]{0,20}(?:(?::|%3A)[\w-]{0,40}){2}(?::|%3A))\d{12}|(?<=\bprojects\/)[\w.:-]{1,80}(?=\/locations\/)/gi;

// Every repetition is bounded or anchored, so that a flood costs linear time.
const PATTERNS: [RegExp, string][] = [
  // A key that was cut short has no end line.
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,40}-----)?/g,
    '[token]',
  ],
  [/(?<=:\/\/)[^\s/@]{1,200}@/g, '[token]@'],
  // What follows the "@" of a package, such as 0.77.0-beta.rc, is a version and not a host.
  [
    /[\p{L}\p{N}._%+'-]{1,64}(?:@|%40)(?!v?\d+\.\d+\.\d)[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}/giu,
    '[email]',
  ],
  [
    /[\p{L}\p{N}.-]{1,40}['’](?:s (?:Individual )?Org(?:ani[sz]ation)?|S (?:INDIVIDUAL )?ORG\w{0,9})\b/gu,
    '[organisation]',
  ],
  [/\b(?:org|user|acct|req|msg)[_-](?=[a-z]{0,40}\d)[a-z0-9]{12,}/gi, '[id]'],
  [/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi, '[id]'],
  [CLOUD_ACCOUNT, '[id]'],
  // Claude Code puts this line into the git status, which can also stand inside a JSON string.
  [/(?<=Git user: )(?:(?!\\n)[^\n]){1,200}/g, '[name]'],
  // A commit or a checksum has 40 or 64 digits, and is no identifier unless it is called one.
  [/(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])|(?<=(?:[a-z]Id|_id|_ID)\W{1,6})[0-9a-f]{33,}/g, '[id]'],
  [/sk-ant-[\w-]+|\bAIza[\w-]{16,}|\beyJ[\w.-]{20,}|\bA[KS]IA[A-Z\d]{16}\b/gi, '[token]'],
  [new RegExp(`\\b(?:${KEY_PREFIXES})(?=[\\w-]{0,200}[a-z\\d]{12})[\\w-]{16,}`, 'gi'), '[token]'],
  [
    /(?<=\b(?:bearer|authorization: basic) )(?=[a-z]{0,99}[\d._-]\w|\w{20})[\w.~+/=-]{8,}/gi,
    '[token]',
  ],
  [
    new RegExp(
      `(?<=(?:${SECRET_NAME}|${SECRET_FIELD}|[_?&-]key)=["']?)(?!\\d{1,6}\\b)[^\\s&"']+`,
      'gi',
    ),
    '[token]',
  ],
  [new RegExp(`(?<=(?:-${SECRET_NAME}|api[_-]?key)["']?: ?["']?)[\\w.~+/=-]{8,}`, 'gi'), '[token]'],
  // A field of JSON, also inside a JSON string, or of YAML or an INI file.
  [
    new RegExp(
      String.raw`(?<=${SECRET_FIELD}\\{0,7}["']\s{0,9}[:=]\s{0,9}\\{0,7}(["']))(?!\[token\])(?:(?!\\{0,7}\1)[^\n]|\\\\){1,4000}`,
      'gi',
    ),
    '[token]',
  ],
  [
    new RegExp(
      String.raw`(?<=(?:^|\\n|[{,])[ \t-]{0,40}[\w.-]{0,40}${SECRET_FIELD}(?::[ \t]{1,9}| {1,9}= {1,9}))(?!\d{1,6}\b|\[token\])(?:"[^"\n]{1,4000}"|'[^'\n]{1,4000}'|(?:(?!\\n)\S){1,4000})`,
      'gim',
    ),
    '[token]',
  ],
  // Claude Code names a project's folder by its path, with a dash for every other character.
  [/(?<![\p{L}\p{N}-])(?:[A-Z]-)?-(?:home|Users)-[A-Za-z\d]{1,64}/gu, '-~'],
  // A Windows user name can hold spaces; the next separator shows where it ends.
  [/[a-z]:[\\/]{1,2}users[\\/]{1,2}(?:[^\\/:*?"<>|\n]{1,64}(?=[\\/])|[^\\/\s"']+)/gi, '~'],
  // The path of a web address or an HTTP request is no home folder.
  [
    /(?:\/var)?\/(?:home|HOME|Users|USERS)\/(?<!(?:https?:\/\/\S{1,200}|(?:GET|POST|PUT|PATCH|DELETE) \S{1,200}))[^/\s"':]+|(?<![\w.])\/root\b(?![-.]\w)/g,
    '~',
  ],
];

/** What scrubbing leaves in place of an identifier, other than the "~" of a home folder. */
export const MARKER = /\[(?:token|id|email|organisation)\]/;

const CONTROLS =
  // oxlint-disable-next-line no-control-regex
  /\u001b\[[0-9;]{0,32}[a-z]|[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/gi;

/** Below this length, a name is only removed as a whole word: "Al" must not eat "allowed". */
const DISTINCTIVE_LENGTH = 6;

/** A cut can leave part of an identifier that nothing recognises, so this much beside it goes. */
const CUT_MARGIN = 300;

/** Removes whatever has the form of an identifier, and characters that could steer a terminal. */
export function scrubPatterns(text: string): string {
  return PATTERNS.reduce(
    (rest, [pattern, marker]) => rest.replace(pattern, marker),
    text.replace(CONTROLS, ''),
  );
}

export type KnownIdentifiers = Map<string, { pattern: RegExp; marker: string }>;

/** Also removes the identifiers that it was told about. They live in memory only. */
export class Scrubber {
  /** By spelling. Another thread can be given these, to make the same scrubber. */
  readonly known: KnownIdentifiers;

  constructor(known: KnownIdentifiers = new Map()) {
    this.known = known;
  }

  learn(value: string | null | undefined, marker: string): void {
    const identifier = value?.normalize().trim();
    if (!identifier || !/[\p{L}\p{N}]/u.test(identifier)) return;
    const spellings = [
      identifier,
      JSON.stringify(identifier).slice(1, -1),
      encodeURIComponent(identifier.toWellFormed()),
    ];
    // "ß" and its like change length with their case, which a case-blind match does not follow.
    for (const spelling of spellings.flatMap((one) => [
      one,
      one.toUpperCase(),
      one.toLowerCase(),
    ])) {
      const words = escapeRegExp(spelling).replace(/\s+/g, '\\s+').replace(/['’]/g, "['’]");
      const source =
        spelling.length < DISTINCTIVE_LENGTH
          ? `(?<![\\p{L}\\p{N}])${words}(?![\\p{L}\\p{N}])`
          : words;
      this.known.set(spelling, { pattern: new RegExp(source, 'giu'), marker });
    }
  }

  readonly scrub = (text: string): string => {
    const longestFirst = [...this.known].toSorted(([a], [b]) => b.length - a.length);
    // Patterns go between the two passes: a short name must not break up an email that holds it.
    const remove = (source: string, wanted: (spelling: string) => boolean): string =>
      longestFirst.reduce(
        (rest, [spelling, { pattern, marker }]) =>
          wanted(spelling) ? rest.replace(pattern, marker) : rest,
        source,
      );
    const isCompound = (spelling: string): boolean => /[^\p{L}\p{N}.-]/u.test(spelling);
    const plain = text.replace(CONTROLS, '').normalize();
    return remove(scrubPatterns(remove(plain, isCompound)), (spelling) => !isCompound(spelling));
  };

  /** For a path that has to stay usable, whatever its parts look like. */
  knownOnly(text: string): string {
    return [...this.known.values()].reduce(
      (rest, { pattern, marker }) => rest.replace(pattern, marker),
      text,
    );
  }

  /** The scrubbed start of a text of any length. */
  head(text: string, length: number): string {
    if (text.length <= length) return this.scrub(text);
    return `${this.scrub(text.slice(0, length)).slice(0, -CUT_MARGIN).toWellFormed()}…`;
  }

  tail(text: string, length: number): string {
    if (text.length <= length) return this.scrub(text);
    return `…${this.scrub(text.slice(-length)).slice(CUT_MARGIN).toWellFormed()}`;
  }
}

const SECRET_VARIABLE =
  /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASS(?:W(?:OR)?D|PHRASE)?|PAT|CREDENTIALS?|AUTH)(?:_|$)/i;
const PATH_OR_NUMBER = /^(?:\/[a-z]+\/|~|[A-Z]:\\|\d+$)/i;

/** A shorter value is likelier a setting, whose removal would garble other text. */
export const SHORTEST_SECRET = 8;

/** The values that their names give away as secrets. Any program that inherits one may echo it. */
export function secretsAmong(variables: Record<string, string | undefined>): string[] {
  return Object.entries(variables)
    .filter(([name]) => SECRET_VARIABLE.test(name))
    .map(([, value = '']) => value)
    .filter((value) => value.length >= SHORTEST_SECRET && !PATH_OR_NUMBER.test(value));
}

/** Enough for operators to tell their own accounts apart. Shown, never stored. */
export function maskEmail(email: string): string {
  const [name = '', host = ''] = email.split('@');
  return `${name.charAt(0)}•••@${host.charAt(0)}•••`;
}
