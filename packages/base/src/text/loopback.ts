/** Only the usual spellings count, so a server that guards itself with this errs towards refusing. */
export const isLoopbackName = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
