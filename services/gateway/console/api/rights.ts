import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Caller } from "../../src/access/authenticate.ts";

export const CallerContext = createContext<Caller | undefined>(undefined);

/** The console uses these rights only to hide buttons that would not work. The gateway enforces them. */
export function useRights() {
  const role = useContext(CallerContext)?.role;
  return { maySubmit: role === "submit" || role === "answer", mayAnswer: role === "answer" };
}
