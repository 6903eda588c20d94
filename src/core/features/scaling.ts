import { meanAndDeviation, minAndMax } from '../numeric/statistics'
import { type ShiftAndScale, type Scaling, UNSCALED } from './feature-kind'

/** True for equal values, and for pairs such as 0.3 and 0.30000000000000004. Whole numbers are compared exactly. */
export function differOnlyByRounding(low: number, high: number): boolean {
  if (Number.isInteger(low) && Number.isInteger(high)) return low === high
  return high - low <= 1e-13 * Math.max(Math.abs(low), Math.abs(high))
}

/** Fits the shift and scale for these values, none of which is missing. A constant column is only shifted. */
export function scaleFor(values: Float64Array, scaling: Scaling): ShiftAndScale & { deviation: number } {
  const [min, max] = minAndMax(values)
  const { mean, deviation } = differOnlyByRounding(min, max)
    ? { mean: min, deviation: 0 }
    : meanAndDeviation(values)
  if (scaling === 'none') return { ...UNSCALED, deviation }
  const shift = scaling === 'standard' ? mean : min
  const spread = scaling === 'standard' ? deviation : max - min
  return { shift, scale: deviation > 0 ? spread : 1, deviation }
}
