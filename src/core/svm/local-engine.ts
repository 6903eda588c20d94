import { crewEngine } from './crew-engine'
import type { Engine } from './engine'

/** Fits on the calling thread alone. */
export const localEngine: Engine = crewEngine(() => null)
