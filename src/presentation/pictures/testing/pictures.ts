import { matrixRow } from '#core/numeric/matrix'
import type { Model } from '#core/pipeline/model'
import { fit, sampleTable } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { kernelValue } from '#core/svm/kernel'
import type { Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { predictFromScores } from '#core/tasks/tasks'
import { type Line, type Path, type Picture, pictureRequestSchema, type Shapes } from '#core/view/picture'
import { type ScoredSample, scoreSample } from '#core/view/scored-sample'
import { unattended } from '#core/work'
import { drawPicture } from '../draw-picture'

export async function sampleFor(data: string | Table, target: string, settings: Partial<FitSettings> = {}) {
  const table = typeof data === 'string' ? sampleTable(data) : data
  return scoreSample({ table, model: await fit(table, target, settings) }, unattended)
}

export const requestFor = (request: object) =>
  pictureRequestSchema.parse({ view: 'features', x: '', y: null, ...request })

export const pictureOf = (sample: ScoredSample, request: object): Promise<Picture> =>
  drawPicture(sample, requestFor(request), unattended)

/** Computes every machine's score from the definition of the kernel, and shares no code with the views. */
export function plainScores({ svm }: Model, x: Float64Array): Float64Array {
  return Float64Array.from(svm.machines, ({ vectors, coefficients, bias }) =>
    coefficients.reduce(
      (sum, weight, at) => sum + weight * kernelValue(svm.kernel, matrixRow(svm.vectors, vectors[at]), x),
      bias
    )
  )
}

/** The class or value that the model gives a prepared row. */
export function plainOutcome(model: Model, x: Float64Array): number {
  const predictions = predictFromScores(model, plainScores(model, x))
  return hasClasses(predictions) ? predictions.labels[0] : predictions.values[0]
}

const cornersOf = (path: Path) =>
  Array.from({ length: path.length / 2 }, (_, at) => [path[2 * at], path[2 * at + 1]])

export function pointsOn({ lines }: Shapes, kind: Line['kind']): number[][] {
  return lines.filter((line) => line.kind === kind).flatMap(({ paths }) => paths.flatMap(cornersOf))
}

/** The fill that a painter leaves on top at a point. */
export function fillAt({ fills }: Shapes, x: number, y: number) {
  const crossings = (ring: Path) => {
    let count = 0
    for (let at = 0, last = ring.length - 2; at < ring.length; last = at, at += 2) {
      const share = (y - ring[last + 1]) / (ring[at + 1] - ring[last + 1])
      if (ring[last + 1] > y !== ring[at + 1] > y && x < ring[last] + share * (ring[at] - ring[last])) count++
    }
    return count
  }
  return fills.findLast(({ rings }) => rings.reduce((sum, ring) => sum + crossings(ring), 0) % 2 === 1)
}
