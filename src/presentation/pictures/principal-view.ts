// The view of a model on the plane of its rows' first two principal components.
import { preparedColumnNames } from '#core/features/preparation'
import { termNames, textsAmong } from '#core/features/text-feature'
import type { Axis } from '#core/numeric/axis'
import { squaredDistancesFrom } from '#core/numeric/matrix'
import { isRegression } from '#core/tasks/by-task'
import type { Components } from '#core/view/components'
import { pairNamed } from '#core/view/decision'
import type { Loading, PictureRequest } from '#core/view/picture'
import { componentsOf, principalPlane, projectRows } from '#core/view/principal-plane'
import type { ScoredSample } from '#core/view/scored-sample'
import type { Work } from '#core/work'
import { formatPercent } from '#presentation/numbers'
import { describeBands, describeDrawnRows } from './captions'
import type { PlaneView } from './features-view'
import { axisRange, chooseBandEdges, fadeByDistance } from './layout'
import { markRows } from './marks'

/**
 * Texts have thousands of terms, so the number of loadings is limited to the number of dense columns plus this number.
 */
const MAX_EXTRA_LOADINGS = 200

function largestLoadings({ model, matrix }: ScoredSample, { directions }: Components): Loading[] {
  const terms = textsAmong(model.preparation.features).flatMap(({ feature }) => termNames(feature))
  return [...preparedColumnNames(model.preparation), ...terms]
    .map((name, column) => ({ name, x: directions[0][column], y: directions[1][column] }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
    .slice(0, matrix.columns + MAX_EXTRA_LOADINGS)
}

function describeTopLoading(loadings: Loading[], side: 'x' | 'y'): string {
  const top = loadings.reduce((best, loading) => (loading[side] > best[side] ? loading : best))
  return `${top.name} (${top[side].toFixed(2)})`
}

export async function principalView(
  sample: ScoredSample,
  request: PictureRequest,
  work: Work
): Promise<PlaneView> {
  const { model, matrix } = sample
  const components = await componentsOf(sample, work)
  const { mean, shares } = components
  const positions = projectRows(sample, components)
  const [x, y] = [positions.x, positions.y].map((values, index): Axis => ({
    title: `Component ${index + 1} · ${formatPercent(shares[index], 0)} of the variance`,
    range: axisRange(sample, values)
  }))
  const viewport = request.viewport ?? { x: x.range, y: y.range }
  const loadings = largestLoadings(sample, components)

  const holdsAllVariance = shares[0] + shares[1] > 1 - 1e-9
  const squaredDistanceFromMean = squaredDistancesFrom(matrix, mean)
  const squaredDistancesFromPlane = positions.x.map((_, at) =>
    holdsAllVariance ? 0 : squaredDistanceFromMean(at) - positions.x[at] ** 2 - positions.y[at] ** 2
  )
  const pair = pairNamed(model, request.pair)
  const bandEdges = isRegression(model.fittedTarget) ? chooseBandEdges(sample) : []
  const opacity = fadeByDistance(sample, squaredDistancesFromPlane)
  const marks = markRows(sample, positions, { pair, bandEdges, opacity })

  const fadeNote = holdsAllVariance ? '' : '; rows fade with their distance from it'
  const sentences = [
    `The fitted model on the principal plane${fadeNote}.`,
    `Heaviest loadings: ${describeTopLoading(loadings, 'x')} and ${describeTopLoading(loadings, 'y')}.`
  ]
  if (bandEdges.length > 0) sentences.push(describeBands(sample))
  sentences.push(describeDrawnRows(sample, positions, viewport))

  const title = `${model.fittedTarget.name} on the principal plane`
  return {
    picture: { ...marks, title, caption: sentences.join(' '), x, y, loadings },
    frame: { plane: principalPlane(sample, components), x, y, alongX: false, viewport, pair, bandEdges }
  }
}
