// The plane through the mean of the prepared rows that their first two principal components span.
import { MarginError } from '../errors'
import { rowDot, widthOf } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { dot } from '../svm/linear'
import type { Work } from '../work'
import { type Components, principalComponents } from './components'
import { type Plane, planeThrough, type Positions } from './plane'
import { Role, type ScoredSample } from './scored-sample'

const componentsCache = new WeakMap<Model, Components>()

/** Returns the principal components of the sample's training rows, as the model prepares them. */
export async function componentsOf(
  { model, matrix, rows, roles, sampledCount }: ScoredSample,
  work: Work
): Promise<Components> {
  if (widthOf(matrix) < 2) {
    throw new MarginError(
      'one-column',
      'A principal plane needs at least two features. The Features view shows all of this model.'
    )
  }
  const cached = componentsCache.get(model)
  if (cached) return cached
  const trainingIndexes = [...Array(sampledCount).keys()].filter((at) => roles[rows[at]] === Role.training)
  const components = await principalComponents(matrix, trainingIndexes, work)
  componentsCache.set(model, components)
  return components
}

export function principalPlane({ model }: ScoredSample, { mean, directions }: Components): Plane {
  return planeThrough(model.svm, mean, directions, (x, y, into, start) => {
    into[start] = x
    into[start + 1] = y
  })
}

export function projectRows({ rows, matrix }: ScoredSample, { mean, directions }: Components): Positions {
  const [x, y] = directions.map((direction) => {
    const centre = dot(mean, direction)
    return Float64Array.from(rows, (_, at) => rowDot(matrix, at, direction) - centre)
  })
  return { x, y }
}
