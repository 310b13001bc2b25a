export const EXIT = { ok: 0, failed: 1, badInput: 2, waiting: 3, interrupted: 130 };
