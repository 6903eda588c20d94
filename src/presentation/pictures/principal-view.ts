import { preparedColumnNames } from '#core/features/preparation'
import type { Axis } from '#core/numeric/axis'
import { termNames, textsAmong } from '#core/features/text-feature'
import { distancesFrom } from '#core/numeric/matrix'
import { classesOf, pairNamed } from '#core/view/decision'
import type { Loading, PictureRequest } from '#core/view/picture'
import { componentsOf, principalPlane, projectRows } from '#core/view/principal-plane'
import type { ScoredSample } from '#core/view/scored-sample'
import type { Work } from '#core/work'
import { formatPercent } from '#presentation/numbers'
import { bandWords, type PlaneView } from './features-view'
import { bandEdgesOf, fading, marksOf, rangeOf, rowWords } from './marks'

const MOST_TERMS = 200

function heaviestWords(loadings: Loading[], side: 'x' | 'y'): string {
  const heaviest = loadings.reduce((most, loading) => (loading[side] > most[side] ? loading : most))
  return `${heaviest.name} (${heaviest[side].toFixed(2)})`
}

export async function principalView(
  sample: ScoredSample,
  request: PictureRequest,
  work: Work
): Promise<PlaneView> {
  const { model, matrix } = sample
  const components = await componentsOf(sample, work)
  const { mean, directions, shares } = components
  const positions = projectRows(sample, components)
  const [x, y] = [positions.x, positions.y].map((values, at): Axis => ({
    title: `Component ${at + 1} · ${formatPercent(shares[at], 0)} of the variance`,
    range: rangeOf(sample, values)
  }))
  const terms = textsAmong(model.preparation.features).flatMap(({ feature }) => termNames(feature))
  const loadings = [...preparedColumnNames(model.preparation), ...terms]
    .map((name, column) => ({ name, x: directions[0][column], y: directions[1][column] }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
    .slice(0, matrix.columns + MOST_TERMS)

  const pair = pairNamed(model, request.pair)
  const bandEdges = classesOf(model).length === 0 ? bandEdgesOf(sample) : []
  const flat = shares[0] + shares[1] > 1 - 1e-9
  const distanceOf = distancesFrom(matrix, mean)
  const offPlane = positions.x.map((across, at) =>
    flat ? 0 : distanceOf(at) - across ** 2 - positions.y[at] ** 2
  )
  const viewport = request.viewport ?? { x: x.range, y: y.range }
  const sentences = [
    `The fitted model on the principal plane${flat ? '' : '; rows fade with their distance from it'}.`,
    `Heaviest loadings: ${heaviestWords(loadings, 'x')} and ${heaviestWords(loadings, 'y')}.`,
    bandEdges.length > 0 && bandWords(sample),
    rowWords(sample, positions, viewport)
  ]
  const marks = marksOf(sample, positions, { pair, bandEdges, opacity: fading(sample, offPlane) })
  return {
    picture: {
      ...marks,
      title: `${model.fittedTarget.name} on the principal plane`,
      caption: sentences.filter(Boolean).join(' '),
      x,
      y,
      loadings
    },
    frame: { plane: principalPlane(sample, components), x, y, alongX: false, viewport, pair, bandEdges }
  }
}
