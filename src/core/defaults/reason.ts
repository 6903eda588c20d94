import type { Leak } from '../relevance/leakage'
import type { Dependency } from './dependency'
import type { Exclusion } from './exclusion'
import type { TargetProfile } from './profile'

/** How a column is read, where that is not the usual way for its type. */
export type SpecialReading = 'codes' | 'dates' | 'means' | 'words' | 'clip' | 'log' | 'gaps'

/** Why a default was chosen, as figures. presentation/defaults.ts words each, and offers the other way. */
export type Reason =
  | { code: 'rating' | 'stakes' | 'floor' | 'total' | 'trend' }
  | { code: 'positive'; positive: string; negative: string; share: number }
  | { code: 'split'; dependency: Dependency }
  | { code: 'leak'; leaks: Leak[] }
  /** A "tied" column is linked to the target by a formula. */
  | { code: 'left-out'; why: Exclusion | 'tied'; columns: string[] }
  | { code: 'prepared'; reading: SpecialReading; columns: string[] }
  | { code: 'rare-class'; name: string; rows: number; allRows: number }
  | { code: 'squared-loss'; why: 'mean' | 'uneven' }
  | { code: 'extremes'; extremes: TargetProfile['extremes'] }
