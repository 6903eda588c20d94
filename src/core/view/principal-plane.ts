import { MarginError } from '../errors'
import { rowDot, widthOf } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { dot } from '../svm/linear'
import type { Work } from '../work'
import { type Components, principalComponents } from './components'
import { type Plane, planeThrough, type Positions } from './plane'
import { Role, type ScoredSample } from './scored-sample'

const known = new WeakMap<Model, Components>()

/** Of the training rows among those drawn, as the model prepares them. */
export async function componentsOf(
  { model, matrix, rows, roles, drawn }: ScoredSample,
  work: Work
): Promise<Components> {
  if (widthOf(matrix) < 2)
    throw new MarginError(
      'one-column',
      'A principal plane needs at least two features. The Features view shows all of this model.'
    )
  const training = [...rows.subarray(0, drawn).keys()].filter((at) => roles[rows[at]] === Role.training)
  const components = known.get(model) ?? (await principalComponents(matrix, training, work))
  known.set(model, components)
  return components
}

export function principalPlane({ model }: ScoredSample, { mean, directions }: Components): Plane {
  return planeThrough(model.svm, mean, directions, (x, y, into, at) => {
    into[at] = x
    into[at + 1] = y
  })
}

export function projectRows({ rows, matrix }: ScoredSample, { mean, directions }: Components): Positions {
  const [x, y] = directions.map((direction) => {
    const centre = dot(mean, direction)
    return Float64Array.from(rows, (_, at) => rowDot(matrix, at, direction) - centre)
  })
  return { x, y }
}
