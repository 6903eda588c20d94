// Results are computed from a stored model and kept beside it, as CBOR (RFC 8949) with typed arrays (RFC 8746).
import { decode, encode } from 'cbor2'
import type { ModelImportance } from '#contract/features'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import type { UnseenPredictions } from '#operations/evaluate'

/** Increase this when the shape or meaning of any result changes. Results of another version are recomputed. */
const RESULTS_VERSION = 4

export type Results = UnseenPredictions & {
  evaluations: Evaluations
  /** Present if the user cancelled the model's cross-validation, which then does not restart automatically. */
  'folds cancelled': true
  'learning curve': LearningCurve
  importance: ModelImportance
  /** The performance of simpler baseline models, for comparison. */
  yardsticks: Yardsticks | null
}

export function encodeResult(value: Results[keyof Results]): Uint8Array {
  return encode([RESULTS_VERSION, value])
}

/** Returns undefined if the bytes are damaged, or belong to another version. */
export function decodeResult(bytes: Uint8Array): unknown {
  try {
    const [version, value] = decode<[number, unknown]>(bytes)
    return version === RESULTS_VERSION ? value : undefined
  } catch {
    return undefined
  }
}
