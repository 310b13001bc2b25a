import type { Elicitation, GivenAnswer } from "@tercet/contracts";

/** The server's words are quoted as JSON, so that they cannot pose as Tercet's. */
export function describeElicitation(elicitation: Elicitation): string {
  const words = JSON.stringify(elicitation.message);
  return elicitation.mode === "link" ? `${words}, with a link to ${new URL(elicitation.url).host}` : words;
}

export function describeAnswerToServer({
  elicitation,
  choice,
  values,
  text,
  expired = choice === "expired",
}: Pick<GivenAnswer, "choice" | "values" | "text"> & {
  elicitation: Elicitation;
  expired?: boolean;
}): string {
  const accepted =
    elicitation.mode === "link" ? "said that they opened it" : `filled in ${JSON.stringify(values)}`;
  const refused = choice === "decline" ? "declined" : "cancelled the call";
  const outcome = expired
    ? "Nobody answered in time"
    : `A person ${choice === "accept" ? accepted : refused}`;
  return `The tool's server asked ${describeElicitation(elicitation)}. ${outcome}.${text ? ` They said: ${JSON.stringify(text)}.` : ""}`;
}
