import * as z from "zod";

/** A command that is using the local bus. */
export const Peer = z.object({
  /** It serves until it is told to stop, as `up` and `serve` do. */
  lasting: z.boolean(),
  /** Of the settings behind the services that it runs, if it runs a whole stack. */
  fingerprint: z.string().optional(),
  config: z.string().optional(),
});
export type Peer = z.infer<typeof Peer>;

/** Each side writes one line of JSON at a time. */
export const Greeting = z.object({ token: z.string(), peer: Peer });
export const Welcome = z.object({ url: z.string(), peers: z.array(Peer) });
export type Welcome = z.infer<typeof Welcome>;
