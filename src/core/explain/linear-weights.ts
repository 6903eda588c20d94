import { blocksOf } from '../features/preparation'
import type { Predictor } from '../pipeline/model'
import { machineWeights } from '../svm/linear'
import type { Machine } from '../svm/svm'
import { isRegression } from '../tasks/by-task'

export interface LinearWeights {
  /** One for each prepared column, but for those of free text. */
  terms: { name: string; prepared: number; original: number }[]
  bias: { prepared: number; original: number }
}

/**
 * θ and θ₀ over the prepared columns, and over the user's own. Since x′ = (x − shift)/scale, the
 * weight of x is θ/scale and θ₀ loses θ·shift/scale; a regression's then scale back to the target's units,
 * or its logarithm's. For a transformed column, x is what the term's name says, such as ln(debt).
 */
export function linearWeights(
  { preparation, fittedTarget, svm }: Predictor,
  machine: Machine
): LinearWeights | null {
  if (svm.kernel.kind !== 'linear' || preparation.columns === 0) return null
  const weights = machineWeights(svm, machine)
  const { bias } = machine
  const target = isRegression(fittedTarget) ? fittedTarget : { shift: 0, scale: 1 }
  let shifted = 0
  const terms = preparation.features.flatMap(blocksOf).flatMap(({ names, start, shift, scale }) =>
    names.map((name, offset) => {
      const original = (target.scale * weights[start + offset]) / scale
      shifted += original * shift
      return { name, prepared: weights[start + offset], original }
    })
  )
  return { terms, bias: { prepared: bias, original: target.shift + target.scale * bias - shifted } }
}
