import type { Program } from "@tercet/contracts";

export interface InferredSetup {
  command: string;
  /** The file that the command was chosen from. */
  inferred_from: string;
}

/** What a setup command is chosen from. */
export interface ProjectFacts {
  /** The names at the top of the project's folder. */
  names: string[];
  /** Gives an empty text for a file that is missing or is not text. */
  readText(path: string): Promise<string>;
  /** For a file that may be large. */
  readStart(path: string): Promise<string>;
  findProgram(name: string): Program | undefined;
  /** The user's active Python environment. `folder` is its name, if it is at the top of the uploaded folder. */
  activeEnvironment: { isVirtual: boolean; folder: string | undefined } | undefined;
}
