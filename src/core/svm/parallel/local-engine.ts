import { parallelEngine } from './parallel-engine'
import type { Engine } from '../engine'

/** Fits on the calling thread alone. */
export const localEngine: Engine = parallelEngine(() => null)
