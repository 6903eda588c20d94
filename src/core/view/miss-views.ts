// A regression's misses, which are exact in any number of dimensions.
import { paddedRange } from '../numeric/axis'
import type { FittedNumber } from '../tasks/fitted-target'
import { marksOf, rangeOf, rowWords } from './marks'
import type { Picture, PictureRequest } from './picture'
import { tubeRadius, tubeShapes } from './plane-shapes'
import type { Subject } from './subject'

export function predictedView(
  subject: Subject,
  fittedTarget: FittedNumber,
  request: PictureRequest
): Picture {
  const positions = { x: subject.actual, y: Float64Array.from(subject.predicted) }
  const range = paddedRange([...rangeOf(subject, positions.x), ...rangeOf(subject, positions.y)], 0)
  const viewport = request.viewport ?? { x: range, y: range }
  const marks = marksOf(subject, positions)
  return {
    ...marks,
    title: `Predicted against actual ${fittedTarget.name}`,
    caption: `Each row’s exact prediction, from all the features. ${rowWords(subject, positions, viewport)}`,
    x: { title: `Actual ${fittedTarget.name}`, range },
    y: { title: `Predicted ${fittedTarget.name}`, range },
    shapes: tubeShapes(viewport.x, viewport.x, tubeRadius(subject.model, fittedTarget)),
    details: [],
    key: { ...marks.key, boundary: 'perfect prediction' }
  }
}

export function residualsView(
  subject: Subject,
  fittedTarget: FittedNumber,
  request: PictureRequest
): Picture {
  const { actual, predicted, model } = subject
  const positions = { x: Float64Array.from(predicted), y: actual.map((value, at) => value - predicted[at]) }
  const radius = tubeRadius(model, fittedTarget)
  const reach = Math.max(1.5 * radius, ...rangeOf(subject, positions.y).map(Math.abs))
  const full = { x: rangeOf(subject, positions.x), y: paddedRange([-reach, reach], 0) }
  const viewport = request.viewport ?? full
  const marks = marksOf(subject, positions)
  return {
    ...marks,
    title: `Residuals of ${fittedTarget.name}`,
    caption: `Above the line, the model predicts too little. ${rowWords(subject, positions, viewport)}`,
    x: { title: `Predicted ${fittedTarget.name}`, range: full.x },
    y: { title: 'Residual: actual − predicted', range: full.y },
    shapes: tubeShapes(viewport.x, [0, 0], radius),
    details: marks.details.slice(0, 1),
    key: { ...marks.key, boundary: 'perfect prediction' }
  }
}
