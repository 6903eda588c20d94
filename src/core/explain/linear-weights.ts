import { featureWidth, preparedColumnNames } from '../features/preparation'
import type { Machine } from '../svm/svm'
import type { Predictor } from '../pipeline/model'

export interface LinearWeights {
  /** One for each prepared column. */
  terms: { name: string; prepared: number; original: number }[]
  bias: { prepared: number; original: number }
}

/**
 * θ and θ₀ over the prepared columns, and over the user's own. Since x′ = (x − shift)/scale, the
 * weight of x is θ/scale and θ₀ loses θ·shift/scale; a regression's then scale back to the target's units.
 */
export function linearWeights(
  { preparation, fittedTarget }: Predictor,
  { weights, bias }: Machine
): LinearWeights | null {
  if (!weights) return null
  const target = fittedTarget.task === 'regress' ? fittedTarget : { shift: 0, scale: 1 }
  const scalings = preparation.features.flatMap((feature) =>
    Array.from({ length: featureWidth(feature) }, () =>
      feature.type === 'category' ? { shift: 0, scale: 1 } : feature
    )
  )
  const terms = preparedColumnNames(preparation).map((name, column) => ({
    name,
    prepared: weights[column],
    original: (target.scale * weights[column]) / scalings[column].scale
  }))
  const shifted = terms.reduce((sum, { original }, column) => sum + original * scalings[column].shift, 0)
  return { terms, bias: { prepared: bias, original: target.shift + target.scale * bias - shifted } }
}
