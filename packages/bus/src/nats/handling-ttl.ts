/** Long enough for a supervisor that restarts slowly, and for a deployment that is switched off over a weekend. */
export const HANDLING_NOTE_TTL_MS = 7 * 86_400_000;
