import { JsonObject } from "@tercet/base";
import * as z from "zod";

const fromServer = {
  server: z.string().describe("The tool server's name in the config."),
  message: z.string().describe("The server's own words, which Tercet has not checked."),
};

/** What a tool server asks of a person in the middle of a call: to fill in a form, or to open a link. */
export const Elicitation = z.discriminatedUnion("mode", [
  z.object({
    mode: z.literal("form"),
    ...fromServer,
    schema: JsonObject.describe("The JSON Schema of a flat object, which the answer's values must fit."),
  }),
  z.object({ mode: z.literal("link"), ...fromServer, url: z.url({ protocol: /^https?$/ }) }),
]);
export type Elicitation = z.infer<typeof Elicitation>;

export const ElicitationChoice = z.enum(["accept", "decline", "cancel"]);
export type ElicitationChoice = z.infer<typeof ElicitationChoice>;

/** The questions that a server has asked at one time, and the way in which their answers reach it. */
export const QuestionRound = z.object({
  /** `key` is the server's name for the question. */
  questions: z.array(z.object({ key: z.string(), elicitation: Elicitation })).min(1),
  delivery: z.discriminatedUnion("type", [
    /** The call is still open in one executor's process, where `held_call_id` names it. */
    z.object({ type: z.literal("held_call"), held_call_id: z.string() }),
    /** The call is sent again as it was, once its links have been opened. */
    z.object({ type: z.literal("same_call") }),
    /** The call is sent again with the answers, and with the state that the server gave. */
    z.object({ type: z.literal("call_with_answers"), request_state: z.string().optional() }),
  ]),
});
export type QuestionRound = z.infer<typeof QuestionRound>;
