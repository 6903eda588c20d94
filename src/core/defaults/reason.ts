import type { Leak } from '../relevance/leakage'
import type { Dependency } from './dependency'
import type { Exclusion } from './exclusion'
import type { TargetProfile } from './profile'

/**
 * A non-standard way to encode a column. 'codes' reads numbers as a category, and 'gaps' adds a missing-value
 * indicator.
 */
export type SpecialReading = 'codes' | 'dates' | 'means' | 'words' | 'clip' | 'log' | 'gaps'

/** Why a default was chosen, as data. presentation/defaults.ts turns each reason into a message and an alternative. */
export type Reason =
  | { code: 'rating' | 'stakes' | 'floor' | 'total' | 'trend' | 'ranks' }
  | { code: 'positive'; positive: string; negative: string; share: number }
  | { code: 'split'; dependency: Dependency }
  | { code: 'leak'; leaks: Leak[] }
  /** A "tied" column is linked to the target by a formula. */
  | { code: 'left-out'; why: Exclusion | 'tied' | 'unknown-ahead'; columns: string[] }
  | { code: 'prepared'; reading: SpecialReading; columns: string[] }
  | { code: 'rare-class'; name: string; rows: number; allRows: number }
  | { code: 'squared-loss'; why: 'mean' | 'uneven' | 'learnt' }
  | { code: 'extremes'; extremes: TargetProfile['extremes'] }
