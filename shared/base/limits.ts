const MIB = 1024 * 1024;

/** Every size limit. Each is far above real use; docs/formats.md lists them. */
export const LIMITS = {
  lineBytes: 8 * MIB,
  outputBytes: 32 * MIB,
  messages: 20_000,
  requestsPerSession: 100,
  answerCharacters: 20_000,
  noteCharacters: 4_000,
  pasteBytes: 64 * 1024,
  descriptorBytes: 64 * 1024,
  threadBytes: 32 * MIB,
  threadLines: 200_000,
  /** As JSON, images included. */
  threadCharacters: 8_000_000,
  threadBlocks: 50_000,
  threadTools: 1_000,
  recordingBytes: 128 * MIB,
  importBytes: 1024 * MIB,
  importLineBytes: 32 * MIB,
  importArrayBytes: 128 * MIB,
  /** Of tokens: in one request, and in the total of a turn or a session. */
  counter: 100_000_000,
  total: 100_000_000_000,
  /** Of a rebuilt history, this much of the end is used to find what it continues. */
  historyMessages: 40,
  historyBlocks: 200,
  comparedCharacters: 100_000,
  blockCharacters: MIB,
  repliesBytes: 2 * MIB,
  watchLineBytes: 32 * MIB,
  watchEvents: 500_000,
  watchRequests: 10_000,
  watchAdapters: 64,
  runtimeVariables: 20,
  /** For each path that is copied into a rehearsal's home. */
  copyBytes: 2_000_000_000,
  copyFiles: 200_000,
  clientOutputCharacters: 20_000,
  /** Past this, the installed releases that were used longest ago are removed. */
  releasesBytes: 4_000_000_000,
  repeat: 20,
  grow: 20,
  timeoutSeconds: 3_600,
  windows: 20,
  logEntries: 200,
  stderrCharacters: 4_000,
  errorCharacters: 2_000,
} as const;
