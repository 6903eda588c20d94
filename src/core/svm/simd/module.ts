import { plainBinary, relaxedBinary } from './binaries.generated'

/** A byte offset into a heap. */
export type Address = number

/** The vector code's routines. assembly/index.ts names the file that defines and describes each. */
export type Routines = Record<
  | 'abandonPiece'
  | 'addColumns'
  | 'addFeature'
  | 'addGram'
  | 'addRows'
  | 'addSlopes'
  | 'addToWeights'
  | 'addUp'
  | 'addWeightedRows'
  | 'applyQueue'
  | 'biasOf'
  | 'callHelpers'
  | 'createActiveSet'
  | 'createAscent'
  | 'createGram'
  | 'createPass'
  | 'createSpace'
  | 'describeSystem'
  | 'dotColumns'
  | 'drain'
  | 'expandDistances'
  | 'expectWrites'
  | 'factorRows'
  | 'fillRows'
  | 'findBias'
  | 'gatherScaledRows'
  | 'help'
  | 'helperCalls'
  | 'kernelRowBytes'
  | 'listContenders'
  | 'multiplyAddsOnly'
  | 'multiplyRows'
  | 'narrow'
  | 'packPanels'
  | 'packSparse'
  | 'passBatch'
  | 'queueAll'
  | 'refresh'
  | 'round'
  | 'roundingErrors'
  | 'scorePlaces'
  | 'selfValues'
  | 'share'
  | 'shareGram'
  | 'shareSums'
  | 'shuffleActive'
  | 'solveFactored'
  | 'solveLower'
  | 'solveUpper'
  | 'startAtPiece'
  | 'sumUp'
  | 'touchPage'
  | 'visitRows'
  | 'whitenRows'
  | 'widen'
  | 'writeRecords',
  (...parameters: number[]) => number
>

export interface Memory {
  readonly buffer: SharedArrayBuffer
  grow(pages: number): number
}

// Every JavaScript engine has these, but TypeScript declares them only together with the DOM.
declare const atob: (text: string) => string
declare const WebAssembly: {
  validate(binary: Uint8Array): boolean
  Module: new (binary: Uint8Array) => object
  Instance: new (module: object, imports: object) => { exports: Routines }
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => Memory
}

export const pageBytes = 65536
export const maxPages = 65536

let compiled: object | undefined

function decode(text: string): Uint8Array {
  const characters = atob(text)
  const bytes = new Uint8Array(characters.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index)
  return bytes
}

/** Compiles the vector code for this thread, once. */
export function compile(): object {
  if (compiled) return compiled
  const relaxed = decode(relaxedBinary)
  return (compiled = new WebAssembly.Module(WebAssembly.validate(relaxed) ? relaxed : decode(plainBinary)))
}

/** Takes the code that another thread has compiled. */
export function adoptCompiled(module: object): void {
  compiled = module
}

export function createMemory(): Memory {
  return new WebAssembly.Memory({ initial: 16, maximum: maxPages, shared: true })
}

/** Only a heap's owner allocates. */
export function instantiate(memory: Memory, allocate: (bytes: number) => Address = () => 0): Routines {
  return new WebAssembly.Instance(compile(), { env: { memory, allocate } }).exports
}
