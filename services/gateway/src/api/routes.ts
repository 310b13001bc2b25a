import { Caller } from "../guards.ts";
import { answer, cancel, inbox } from "./commands.ts";
import { events } from "./events.ts";
import { dead, stats, workers } from "./fleet.ts";
import { attempt, journal } from "./journals.ts";
import { route } from "./route.ts";
import { list, show, submit } from "./runs.ts";

const me = route(
  {
    method: "get",
    path: "/me",
    summary: "Read the name and role of the token",
    role: "read",
    replies: { 200: { means: "Who is calling.", body: Caller } },
  },
  async (_given, { caller }) => [200, caller],
);

/** By their names in OpenAPI. */
export const ROUTES = {
  submitGoal: submit,
  listRuns: list,
  readRun: show,
  followRun: events,
  readJournal: journal,
  readAttempt: attempt,
  cancelRun: cancel,
  listRequests: inbox,
  answerRequest: answer,
  readWorkers: workers,
  listDeadLetters: dead,
  readStats: stats,
  readCaller: me,
};
