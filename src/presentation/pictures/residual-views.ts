// The two views of a regression's errors, which are exact in any number of dimensions.
import { paddedRange } from '#core/numeric/axis'
import type { FittedNumber } from '#core/tasks/fitted-target'
import type { Picture, PictureRequest } from '#core/view/picture'
import type { ScoredSample } from '#core/view/scored-sample'
import { tubeOf, tubeShapes } from '#core/view/tube'
import { describeDrawnRows } from './captions'
import { axisRange } from './layout'
import { markRows } from './marks'

/** The residual axis extends to at least this multiple of the tube's radius. */
const MIN_TUBE_RADII = 1.5

export function predictedView(
  sample: ScoredSample,
  fittedTarget: FittedNumber,
  request: PictureRequest
): Picture {
  const positions = { x: sample.actual, y: Float64Array.from(sample.predicted) }
  const range = paddedRange([...axisRange(sample, positions.x), ...axisRange(sample, positions.y)], 0)
  const viewport = request.viewport ?? { x: range, y: range }
  const marks = markRows(sample, positions)
  return {
    ...marks,
    title: `Predicted against actual ${fittedTarget.name}`,
    caption: `Each row’s exact prediction, from all the features. ${describeDrawnRows(sample, positions, viewport)}`,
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
  const xRange = axisRange(sample, positions.x)
  // The tube is widest at the largest prediction.
  const [, tubeReach] = tube(xRange[1])
  const reach = Math.max(MIN_TUBE_RADII * tubeReach, ...axisRange(sample, positions.y).map(Math.abs))
  const full = { x: xRange, y: paddedRange([-reach, reach], 0) }
  const viewport = request.viewport ?? full
  const marks = markRows(sample, positions)
  return {
    ...marks,
    title: `Residuals of ${fittedTarget.name}`,
    caption: `Above the line, the model predicts too little. ${describeDrawnRows(sample, positions, viewport)}`,
    x: { title: `Predicted ${fittedTarget.name}`, range: full.x },
    y: { title: 'Residual: actual − predicted', range: full.y },
    shapes: tubeShapes(viewport.x, [0, 0], tube, viewport.x),
    // The prediction is on an axis, so only the actual value remains as a detail.
    details: marks.details.slice(0, 1),
    key: { ...marks.key, boundary: 'perfect prediction' }
  }
}
