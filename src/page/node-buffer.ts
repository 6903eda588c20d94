// Stands in for node:buffer in the page. The slash selects the package, and not Node's own module.
export { Buffer } from 'buffer/'

export const isAscii = (bytes: Uint8Array): boolean => bytes.every((byte) => byte < 0x80)
