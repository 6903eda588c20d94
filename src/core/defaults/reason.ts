import type { Leak } from '../relevance/give-away'
import type { Exclusion } from './exclusion'
import type { Dependency, TargetProfile } from './profile'

/** Why a default was chosen, as figures. presentation/defaults.ts words each, and offers the other way. */
export type Reason =
  | { code: 'rating' | 'stakes' | 'floor' | 'total' }
  | { code: 'positive'; positive: string; negative: string; share: number }
  | { code: 'split'; dependency: Dependency }
  | { code: 'leak'; leaks: Leak[] }
  /** A column is "tied" to the target by a formula. */
  | { code: 'left-out'; why: Exclusion | 'tied'; columns: string[] }
  | { code: 'prepared'; as: 'codes' | 'dates' | 'means' | 'words'; columns: string[] }
  | { code: 'rare-class'; name: string; rows: number; allRows: number }
  | { code: 'squared-loss'; why: 'mean' | 'uneven' }
  | { code: 'extremes'; extremes: TargetProfile['extremes'] }
