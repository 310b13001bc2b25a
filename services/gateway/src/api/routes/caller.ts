import { Caller } from "../../access/authenticate.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";

export const readCallerRoute = defineRoute(
  "read",
  {
    operationId: "readCaller",
    method: "get",
    path: "/me",
    summary: "Read the name and role of the token",
    responses: { 200: jsonResponse("Who is calling.", Caller) },
  },
  (context) => context.json(context.var.caller, 200),
);
