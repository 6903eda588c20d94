// A regression's residuals, which are exact in any number of dimensions.
import { paddedRange } from '#core/numeric/axis'
import type { FittedNumber } from '#core/tasks/fitted-target'
import type { Picture, PictureRequest } from '#core/view/picture'
import { tubeOf, tubeShapes } from '#core/view/plane-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import { marksOf, rangeOf, rowWords } from './marks'

export function predictedView(
  sample: ScoredSample,
  fittedTarget: FittedNumber,
  request: PictureRequest
): Picture {
  const positions = { x: sample.actual, y: Float64Array.from(sample.predicted) }
  const range = paddedRange([...rangeOf(sample, positions.x), ...rangeOf(sample, positions.y)], 0)
  const viewport = request.viewport ?? { x: range, y: range }
  const marks = marksOf(sample, positions)
  return {
    ...marks,
    title: `Predicted against actual ${fittedTarget.name}`,
    caption: `Each row’s exact prediction, from all the features. ${rowWords(sample, positions, viewport)}`,
    x: { title: `Actual ${fittedTarget.name}`, range },
    y: { title: `Predicted ${fittedTarget.name}`, range },
    shapes: tubeShapes(viewport.x, viewport.x, tubeOf(sample.model, fittedTarget)),
    details: [],
    key: { ...marks.key, boundary: 'perfect prediction' }
  }
}

export function residualsView(
  sample: ScoredSample,
  fittedTarget: FittedNumber,
  request: PictureRequest
): Picture {
  const { actual, predicted, model } = sample
  const positions = { x: Float64Array.from(predicted), y: actual.map((value, at) => value - predicted[at]) }
  const tube = tubeOf(model, fittedTarget)
  const reach = Math.max(
    1.5 * tube(rangeOf(sample, positions.x)[1])[1],
    ...rangeOf(sample, positions.y).map(Math.abs)
  )
  const full = { x: rangeOf(sample, positions.x), y: paddedRange([-reach, reach], 0) }
  const viewport = request.viewport ?? full
  const marks = marksOf(sample, positions)
  return {
    ...marks,
    title: `Residuals of ${fittedTarget.name}`,
    caption: `Above the line, the model predicts too little. ${rowWords(sample, positions, viewport)}`,
    x: { title: `Predicted ${fittedTarget.name}`, range: full.x },
    y: { title: 'Residual: actual − predicted', range: full.y },
    shapes: tubeShapes(viewport.x, [0, 0], tube, viewport.x),
    details: marks.details.slice(0, 1),
    key: { ...marks.key, boundary: 'perfect prediction' }
  }
}
