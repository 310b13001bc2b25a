import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Caller } from "../../src/access/authenticate.ts";

export const CallerContext = createContext<Caller | undefined>(undefined);

/** The console uses these rights only to hide buttons that would not work. The gateway enforces them. */
export function useRights() {
  const { role = "read", rules = [] } = useContext(CallerContext) ?? {};
  return {
    maySubmit: role !== "read",
    mayAnswer: role === "answer" || role === "admin",
    mayErase: role === "admin",
    maySeeFleet: rules.length === 0,
    rules,
  };
}
