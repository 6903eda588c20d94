import { blocksOf } from '../features/preparation'
import type { Predictor } from '../pipeline/model'
import { machineWeights } from '../svm/linear'
import type { Machine } from '../svm/svm'
import { isRegression } from '../tasks/by-task'

export interface LinearWeights {
  /** One term for each prepared column, excluding the columns of free text. */
  terms: { name: string; prepared: number; original: number }[]
  bias: { prepared: number; original: number }
}

/**
 * Returns θ and θ₀ over the prepared columns, and over the original ones. Since x′ = (x − shift)/scale, the
 * weight of x is θ/scale, and θ₀ loses θ·shift/scale. A regression's weights are then scaled back to the units of
 * the target, or of its logarithm. For a transformed column, x is what the term's name says, such as ln(debt).
 */
export function linearWeights(
  { preparation, fittedTarget, svm }: Predictor,
  machine: Machine
): LinearWeights | null {
  if (svm.kernel.kind !== 'linear' || preparation.columns === 0) return null
  const weights = machineWeights(svm, machine)
  const { bias } = machine
  const target = isRegression(fittedTarget) ? fittedTarget : { shift: 0, scale: 1 }
  const terms: LinearWeights['terms'] = []
  let biasShift = 0
  for (const { names, start, shift, scale } of preparation.features.flatMap(blocksOf)) {
    for (const [offset, name] of names.entries()) {
      const prepared = weights[start + offset]
      const original = (target.scale * prepared) / scale
      terms.push({ name, prepared, original })
      biasShift += original * shift
    }
  }
  return { terms, bias: { prepared: bias, original: target.shift + target.scale * bias - biasShift } }
}
