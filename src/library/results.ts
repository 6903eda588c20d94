// What is computed from a stored model and kept beside it, as CBOR (RFC 8949) with typed arrays (RFC 8746).
import { decode, encode } from 'cbor2'
import type { ModelImportance } from '#contract/features'
import type { OutOfFold } from '#core/evaluate/cross-validation'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import type { MetricName } from '#core/tasks/metrics'
import type { Tested } from '#core/tasks/tested'

/** Raise it when any kind's shape or meaning changes. Results of another version are computed again. */
const RESULTS_VERSION = 2

export type Results = {
  evaluations: Evaluations
  folds: OutOfFold
  holdout: Tested | null
  'learning curve': LearningCurve
} & Record<`importance ${MetricName}`, ModelImportance>

export function encodeResult(value: Results[keyof Results]): Uint8Array {
  return encode([RESULTS_VERSION, value])
}

/** Undefined for what cannot be read. */
export function decodeResult(bytes: Uint8Array): unknown {
  try {
    const [version, value] = decode<[number, unknown]>(bytes)
    return version === RESULTS_VERSION ? value : undefined
  } catch {
    return undefined
  }
}
