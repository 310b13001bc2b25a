export const NO_CREDENTIALS = "There are no Claude credentials. Set ANTHROPIC_API_KEY";

export const SCHEMA_DROPPED_ADVICE =
  "If the endpoint drops the output schema, as Ollama and llama.cpp do, set structured_output: prompt on its provider.";

/** The model gave no usable answer, and asking again at once would not help. */
export class ModelError extends Error {
  override name = "ModelError";
}

/**
 * The API refused the request because of its size or because of an image in it. A smaller request may
 * succeed.
 */
export class TooLongError extends ModelError {
  override name = "TooLongError";
}
