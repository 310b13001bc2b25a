/**
 * V8 can give each object that a spread has extended a hidden class of its own. Going over hundreds of those, as the rules
 * do with a batch's steps and requests, is then several times as slow. A plain copy shares its class with its like.
 */
export const withSharedShape = <T extends object>(value: T): T => Object.assign({}, value);
