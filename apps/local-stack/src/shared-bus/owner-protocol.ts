import * as z from "zod";

/** What a command that is attached to the local bus says about itself. */
export const Peer = z.object({
  /** Whether the command serves until it is told to stop, as `up` and `serve` do. */
  lasting: z.boolean(),
  /**
   * If the command runs a whole stack, a hash of the settings of its services. If the command runs only an
   * orchestrator, the word "orchestrator".
   */
  fingerprint: z.string().optional(),
  /** The path of the command's config file. */
  config: z.string().optional(),
});
export type Peer = z.infer<typeof Peer>;

/**
 * A command sends a `Greeting`, and the bus owner answers with a `Welcome`. Each message is one line of JSON.
 */
export const Greeting = z.object({ token: z.string(), peer: Peer });
export const Welcome = z.object({ url: z.string(), peers: z.array(Peer) });
export type Welcome = z.infer<typeof Welcome>;
