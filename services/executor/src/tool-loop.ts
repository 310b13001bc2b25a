import { counted, type ExecuteTask } from "@tercet/contracts";
import { Conversation, deadEnd, readAnswer, stillInvalid } from "@tercet/model";
import { ANSWER_SCHEMA, readEnding } from "./answer.ts";
import { settleCall } from "./calls.ts";
import { type Ending, type ExecutorContext, failed, type Parking } from "./context.ts";
import { briefFor, SYSTEM } from "./prompt.ts";

/** Each pass asks the journal what comes next, so a resumed attempt takes the same path as a new one. */
export async function runToolLoop(task: ExecuteTask, context: ExecutorContext): Promise<Ending | Parking> {
  // A conversation keeps the tools that it began with, so a new one waits for all of them.
  if (!context.journal.entries.some(({ type }) => type === "prompt")) await context.toolbox.started;
  context.signal.throwIfAborted();
  const tools = context.toolbox.catalogue.tools.map(({ name, description, input_schema }) => ({
    name,
    description,
    input_schema,
  }));
  const opening = {
    model: task.model,
    system: SYSTEM,
    text: briefFor(task),
    tools,
    answer_schema: ANSWER_SCHEMA,
  };
  const conversation = await Conversation.open(opening, context);

  for (;;) {
    // One at a time, because the model may count on the order of its writes.
    for (const use of conversation.openCalls) {
      const settled = await settleCall(use, task, context);
      if (settled.type === "parked") return settled;
    }

    const turn = conversation.finalTurn;
    const stopped = turn && deadEnd(turn);
    if (stopped) return failed(stopped);
    const answer = turn && readAnswer(turn, readEnding);
    if (answer?.ok) return answer.value;

    if (answer && conversation.outOfCorrections) return failed(stillInvalid(answer.problems));
    if (conversation.turnsTaken >= task.max_turns) {
      return failed(
        `The attempt reached its limit of ${counted(task.max_turns, "turn")} (max_turns) without an answer`,
      );
    }
    if (answer) await conversation.correct(answer.problems);
    await conversation.takeTurn();
  }
}
