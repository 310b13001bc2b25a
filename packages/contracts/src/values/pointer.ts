import * as z from "zod";

export const Pointer = z
  .string()
  .regex(
    /^\/(input|item|steps\/[^/]+)(\/|$)/,
    "must be a JSON pointer that starts with /input, /steps/<id> or /item",
  );
