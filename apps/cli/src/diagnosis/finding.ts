/** One line of `doctor`'s report. */
export interface Finding {
  check:
    | "config"
    | "blueprints"
    | "bus"
    | "clocks"
    | "workers"
    | "triggers"
    | "tools"
    | "credentials"
    | "models"
    | "sandbox"
    | "browser"
    | "readable"
    | "setup"
    | "programs";
  status: "ok" | "warning" | "problem";
  detail: string;
  fix?: string;
}
