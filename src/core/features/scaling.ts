import { meanAndDeviation } from '../numeric/statistics'
import { type Scaled, type Scaling, UNSCALED } from './feature-kind'

/** As with 0.3 and 0.30000000000000004. Whole numbers are exact, however large. */
export function differByRounding(low: number, high: number): boolean {
  if (Number.isInteger(low) && Number.isInteger(high)) return low === high
  return high - low <= 1e-13 * Math.max(Math.abs(low), Math.abs(high))
}

/** The shift and scale for these values, which hold no gap. A constant column is only shifted. */
export function scaleFor(values: Float64Array, scaling: Scaling): Scaled & { deviation: number } {
  let lowest = Infinity
  let highest = -Infinity
  for (let at = 0; at < values.length; at++) {
    if (values[at] < lowest) lowest = values[at]
    if (values[at] > highest) highest = values[at]
  }
  const { mean, deviation } = differByRounding(lowest, highest)
    ? { mean: lowest, deviation: 0 }
    : meanAndDeviation(values)
  if (scaling === 'none') return { ...UNSCALED, deviation }
  const [shift, spread] = scaling === 'standard' ? [mean, deviation] : [lowest, highest - lowest]
  return { shift, scale: deviation > 0 ? spread : 1, deviation }
}
