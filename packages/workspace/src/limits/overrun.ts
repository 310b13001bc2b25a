/** Why a command is stopped. */
export interface Overrun {
  /** This is absent if the limits could not be checked. */
  limit?: "time" | "memory" | "disk";
  ending: string;
}
