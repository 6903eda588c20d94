import { plainBinary, relaxedBinary } from './binaries.generated'

/** A byte offset into a heap. */
export type Address = number

/** What assembly/index.ts exports. The parameters are described there. */
export type Routines = Record<
  | 'addGram'
  | 'addKernelRows'
  | 'addRows'
  | 'advance'
  | 'correct'
  | 'describeDual'
  | 'describeSpace'
  | 'describeSystem'
  | 'drain'
  | 'factorRows'
  | 'fillRows'
  | 'highestRise'
  | 'lowestFall'
  | 'openWorkingSet'
  | 'optimiseWorkingSet'
  | 'packPanels'
  | 'predict'
  | 'solveFactored'
  | 'workingSetBytes'
  | 'worstViolators',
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

function compile(): object {
  const relaxed = decode(relaxedBinary)
  return new WebAssembly.Module(WebAssembly.validate(relaxed) ? relaxed : decode(plainBinary))
}

export function createMemory(): Memory {
  return new WebAssembly.Memory({ initial: 16, maximum: maxPages, shared: true })
}

export function instantiate(memory: Memory): Routines {
  compiled ??= compile()
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports
}
