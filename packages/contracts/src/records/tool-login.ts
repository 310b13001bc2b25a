import * as z from "zod";

export const ToolLogin = z.looseObject({ access_token: z.string() });
export type ToolLogin = z.infer<typeof ToolLogin>;
