// Compiles and instantiates the vector code: the WebAssembly that is built from assembly/.
import { plainBinary, relaxedBinary } from './binaries.generated'

/** A byte offset into a heap. */
export type Address = number

/** WebAssembly's integers reach JavaScript with a sign, so an address past 2 GB would be negative. */
export const toAddress = (integer: number): Address => integer >>> 0

/** WebAssembly has no booleans. */
export const toFlag = (isSet: boolean): number => (isSet ? 1 : 0)

/** The vector code's routines. assembly/index.ts names the file that defines and describes each. */
export type Routines = Record<
  | 'abandonPiece'
  | 'addAndClear'
  | 'addColumns'
  | 'addFeature'
  | 'addGram'
  | 'addGramInParallel'
  | 'addKernelRows'
  | 'addSlopes'
  | 'addToWeights'
  | 'addWeightedRows'
  | 'applyQueue'
  | 'combineRows'
  | 'computeDiagonal'
  | 'createActiveSet'
  | 'createAscent'
  | 'createBasisPass'
  | 'createBatch'
  | 'createGram'
  | 'createSpace'
  | 'currentBias'
  | 'dotColumns'
  | 'estimateErrors'
  | 'expandDistances'
  | 'expectWrites'
  | 'factorRows'
  | 'fillKernelRows'
  | 'findBias'
  | 'gatherScaledRows'
  | 'helpOwner'
  | 'initSystem'
  | 'interruptCount'
  | 'interruptHelpers'
  | 'invertBatch'
  | 'kernelRowBytes'
  | 'listCandidates'
  | 'multiplyAddsOnly'
  | 'multiplyRows'
  | 'packPanels'
  | 'packSparse'
  | 'queueAll'
  | 'refresh'
  | 'runInParallel'
  | 'runPassBatch'
  | 'runRound'
  | 'scoreProgramRows'
  | 'setLearntWeights'
  | 'shrink'
  | 'shuffleActive'
  | 'skipZeros'
  | 'solveFactored'
  | 'solveLower'
  | 'solveUpper'
  | 'startAtPiece'
  | 'subtractFromRuns'
  | 'sumGradient'
  | 'sumObjectives'
  | 'sumTotals'
  | 'touchPage'
  | 'unshrink'
  | 'useLearntKernel'
  | 'useSharedSums'
  | 'visitRows'
  | 'whitenRows'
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

function decodeBase64(text: string): Uint8Array {
  const characters = atob(text)
  const bytes = new Uint8Array(characters.length)
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index)
  return bytes
}

/** Compiles the vector code for this thread, once. */
export function compile(): object {
  if (compiled) return compiled
  const relaxed = decodeBase64(relaxedBinary)
  // An engine without relaxed SIMD rejects the first binary.
  const binary = WebAssembly.validate(relaxed) ? relaxed : decodeBase64(plainBinary)
  compiled = new WebAssembly.Module(binary)
  return compiled
}

/** Takes the code that another thread has compiled. */
export function adoptCompiled(module: object): void {
  compiled = module
}

export function createMemory(): Memory {
  return new WebAssembly.Memory({ initial: 16, maximum: maxPages, shared: true })
}

/**
 * Binds the routines to a memory. A thread that only helps with another thread's heap never allocates, and
 * passes no `allocate`.
 */
export function instantiate(memory: Memory, allocate: (bytes: number) => Address = () => 0): Routines {
  return new WebAssembly.Instance(compile(), { env: { memory, allocate } }).exports
}
