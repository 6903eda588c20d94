import { formatPercent } from '#presentation/numbers'
import { MarginError } from '../errors'
import { preparedColumnNames } from '../features/preparation'
import type { Axis } from '../numeric/axis'
import { matrixRow } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { dot } from '../svm/linear'
import type { Work } from '../work'
import { type Components, principalComponents } from './components'
import { classesOf, pairNamed } from './decision'
import { bandWords, type PlaneView } from './features-view'
import { bandEdgesOf, fading, marksOf, rangeOf, rowWords } from './marks'
import type { Loading, PictureRequest } from './picture'
import { type Plane, planeThrough, type Positions, squaredDistance } from './plane'
import { Role, type Subject } from './subject'

const known = new WeakMap<Model, Components>()

/** Of the training rows among those drawn, as the model prepares them. */
export async function componentsOf(
  { model, matrix, rows, roles, drawn }: Subject,
  work: Work
): Promise<Components> {
  if (matrix.columns < 2)
    throw new MarginError(
      'one-column',
      'A principal plane needs at least two features. The Features view shows all of this model.'
    )
  const training = [...rows.subarray(0, drawn).keys()].filter((at) => roles[rows[at]] === Role.training)
  const components = known.get(model) ?? (await principalComponents(matrix, training, work))
  known.set(model, components)
  return components
}

export function principalPlane({ model }: Subject, { mean, directions }: Components): Plane {
  return planeThrough(model.svm, mean, directions, (x, y, into, at) => {
    into[at] = x
    into[at + 1] = y
  })
}

export function projectRows({ rows, matrix }: Subject, { mean, directions }: Components): Positions {
  const [x, y] = directions.map((direction) => {
    const centre = dot(mean, direction)
    return Float64Array.from(rows, (_, at) => dot(matrixRow(matrix, at), direction) - centre)
  })
  return { x, y }
}

function heaviestWords(loadings: Loading[], side: 'x' | 'y'): string {
  const heaviest = loadings.reduce((most, loading) => (loading[side] > most[side] ? loading : most))
  return `${heaviest.name} (${heaviest[side].toFixed(2)})`
}

export async function principalView(
  subject: Subject,
  request: PictureRequest,
  work: Work
): Promise<PlaneView> {
  const { model, matrix } = subject
  const components = await componentsOf(subject, work)
  const { mean, directions, shares } = components
  const positions = projectRows(subject, components)
  const [x, y] = [positions.x, positions.y].map((values, at): Axis => ({
    title: `Component ${at + 1} · ${formatPercent(shares[at], 0)} of the variance`,
    range: rangeOf(subject, values)
  }))
  const loadings = preparedColumnNames(model.preparation)
    .map((name, column) => ({ name, x: directions[0][column], y: directions[1][column] }))
    .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))

  const pair = pairNamed(model, request.pair)
  const bandEdges = classesOf(model).length === 0 ? bandEdgesOf(subject) : []
  const flat = shares[0] + shares[1] > 1 - 1e-9
  const offPlane = positions.x.map((across, at) =>
    flat ? 0 : squaredDistance(matrixRow(matrix, at), mean) - across ** 2 - positions.y[at] ** 2
  )
  const viewport = request.viewport ?? { x: x.range, y: y.range }
  const sentences = [
    `The fitted model on the principal plane${flat ? '' : '; rows fade with their distance from it'}.`,
    `Heaviest loadings: ${heaviestWords(loadings, 'x')} and ${heaviestWords(loadings, 'y')}.`,
    bandEdges.length > 0 && bandWords(subject),
    rowWords(subject, positions, viewport)
  ]
  const marks = marksOf(subject, positions, { pair, bandEdges, opacity: fading(subject, offPlane) })
  return {
    picture: {
      ...marks,
      title: `${model.fittedTarget.name} on the principal plane`,
      caption: sentences.filter(Boolean).join(' '),
      x,
      y,
      loadings
    },
    frame: { plane: principalPlane(subject, components), x, y, alongX: false, viewport, pair, bandEdges }
  }
}
