// What the engine needs of an operating system. Each system's answers are in a file of its own.

export type Environment = Record<string, string | undefined>;

/** How a process was started. */
export interface Launch {
  program: string;
  /** Joined by spaces, because macOS gives them in no other form. */
  args: string;
  /** Empty also for a process that is just starting or ending. */
  env: Environment;
}

export interface OpenFiles {
  workingFolder: string;
  executable: string;
}

/** Details are read on demand, because few of a machine's processes are ever asked about. */
export interface RunningProcess {
  pid: number;
  parent: () => number;
  group: () => number;
  /** It changes when the process becomes another program, and is empty once that has ended. */
  commandLine: () => string;
  /** Null if it has ended, or has just become another program. */
  launch: () => Promise<Launch | null>;
  files: () => Promise<OpenFiles>;
}

export interface System {
  name: string;
  /** Null where the system does not show a process's variables, without which none can be judged. */
  processes: (() => Promise<RunningProcess[]>) | null;
  /** The pause between two looks at the processes. Claude Code takes 200 ms or more to ask a model. */
  pollMs: number;
  /** Kills a child of the console's, and what that started. */
  killTree: (pid: number) => Promise<unknown>;
  /** Where an administrator puts Claude Code's settings files. */
  managedFolder: string;
  /** The JSON of the settings that an administrator keeps in the system's own store. */
  managedPreferences: () => Promise<string[]>;
}
