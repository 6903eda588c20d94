// What a model with a learnt kernel says of each feature: how much it counts, and its curve. Neither needs the table.
import type { CategoryFeature } from '../features/category-feature'
import { axisEncoder } from '../features/encode'
import { blocksOf, featureWidth } from '../features/preparation'
import { levelNames } from '../features/source-column'
import type { ValueFeature } from '../features/value-feature'
import { findNamed } from '../named'
import { tabulate } from '../numeric/arrays'
import { type Matrix, matrixRow, takeMatrixRows } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf, quantile, sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { computeScores } from '../svm/simd/scoring'
import type { Svm } from '../svm/svm'
import { allRows } from '../table/table'
import { isRegression } from '../tasks/by-task'
import { classesOf } from '../view/decision'
import { attributorFor } from './attribution'
import type { Contrast } from './path-integral'
import { contrastOf } from './reasons'

/** How much a feature counts. The shares of all features add up to 1. */
export interface FeatureShare {
  name: string
  share: number
}

/**
 * What a feature adds to the score, compared with the mean of its curve. For regression it is in the target's units.
 */
export type LearntCurve =
  | { type: 'number' | 'date'; points: { x: number; y: number }[] }
  | { type: 'category'; levels: { name: string; y: number }[] }

const CURVE_POINTS = 101
const VECTORS_FOR_SHARES = 50
const VECTORS_FOR_CURVE = 30

/**
 * Measures how far each feature moves the score from the typical row's, over a sample of the support vectors. The
 * largest share comes first. The kernel's weights alone would mislead: a column that has a weight but no use gets no
 * coefficients. Returns null for any other kernel.
 */
export function featureShares(predictor: Predictor): FeatureShare[] | null {
  const { svm, preparation } = predictor
  if (svm.kernel.kind !== 'learnt') return null
  const sample = sampleVectors(svm, VECTORS_FOR_SHARES)
  const explainerFor = attributorFor(predictor)
  const classCount = classesOf(predictor).length
  const contrastCount = classCount > 2 ? Math.min(classCount, sample.rows) : 1

  const sizes = preparation.features.map(() => 0)
  for (let label = 0; label < contrastCount; label++) {
    const contrast = contrastOf(classCount, label)
    const explainer = explainerFor(contrast)
    // With many classes, each gets an equal part of the sample.
    const rows = takeMatrixRows(
      sample,
      allRows(sample.rows).filter((row) => row % contrastCount === label)
    )
    for (const [row, score] of contrastScores(svm, contrast, rows).entries()) {
      const { parts } = explainer.attribute(rows, row, score)
      preparation.features.forEach((feature, at) => {
        sizes[at] += Math.abs(sumOf(parts.slice(feature.start, feature.start + featureWidth(feature))))
      })
    }
  }
  const total = sumOf(sizes) || 1
  return preparation.features
    .map(({ name }, at) => ({ name, share: sizes[at] / total }))
    .sort((a, b) => b.share - a.share)
}

/**
 * Returns a feature's curve. It is the mean score of some support vectors, as that feature is changed in all of them.
 * The kernel's curves term alone would mislead, because the smooth term often carries part of the same trend.
 *
 * With more than two classes, the curve is for the score of class `label` against the others. Returns null if the model
 * has no learnt kernel, or no such feature or class.
 */
export function learntCurveOf(predictor: Predictor, name: string, label: number): LearntCurve | null {
  const { svm, preparation, fittedTarget } = predictor
  const feature = findNamed(preparation.features, name)
  const classCount = classesOf(predictor).length
  if (svm.kernel.kind !== 'learnt' || !feature || feature.type === 'text' || label >= Math.max(1, classCount))
    return null
  const sample = sampleVectors(svm, VECTORS_FOR_CURVE)
  const contrast = contrastOf(classCount, label)
  const scale = isRegression(fittedTarget) ? fittedTarget.scale : 1
  const heightsAt = (positions: number[]): Float64Array => {
    const scores = contrastScores(svm, contrast, varyFeature(sample, feature, positions))
    const means = tabulate(positions.length, (at) =>
      meanOf(scores.subarray(at * sample.rows, (at + 1) * sample.rows))
    )
    const middle = meanOf(means)
    return means.map((mean) => scale * (mean - middle))
  }

  if (feature.type === 'category') {
    const names = levelNames(feature)
    const heights = heightsAt([...names.keys()])
    return { type: 'category', levels: names.map((name, level) => ({ name, y: heights[level] })) }
  }
  const positions = curvePositions(feature)
  const heights = heightsAt(positions)
  return { type: feature.type, points: positions.map((x, at) => ({ x, y: heights[at] })) }
}

/** Returns a copy of the sample for each position, with the feature set to that position. */
function varyFeature(sample: Matrix, feature: ValueFeature | CategoryFeature, positions: number[]): Matrix {
  const copies = takeMatrixRows(
    sample,
    positions.flatMap(() => [...allRows(sample.rows)])
  )
  // A date's curve is its trend. Its weekday and month would only make that jagged.
  const blocks = blocksOf(feature).filter(({ oneHot }) => feature.type === 'category' || !oneHot)
  const encode = axisEncoder(feature)
  positions.forEach((position, copy) => {
    const cells = new Float64Array(featureWidth(feature))
    encode(position, cells, 0)
    for (let row = copy * sample.rows; row < (copy + 1) * sample.rows; row++) {
      for (const { start, width } of blocks) {
        const offset = start - feature.start
        matrixRow(copies, row).set(cells.subarray(offset, offset + width), start)
      }
    }
  })
  return copies
}

function sampleVectors({ vectors }: Svm, count: number): Matrix {
  return takeMatrixRows(vectors, sampleRows(allRows(vectors.rows), count, seededRandom(0, 'vectors')))
}

function contrastScores(svm: Svm, contrast: Contrast, matrix: Matrix): Float64Array {
  const scores = computeScores(svm, matrix)
  return tabulate(matrix.rows, (row) =>
    sumOf(contrast.map(({ machine, share }) => share * scores[row * svm.machines.length + machine]))
  )
}

/** Spreads the points over the training range, most densely where the rows are. */
function curvePositions({ deciles }: ValueFeature): number[] {
  const sorted = Float64Array.from(deciles)
  const positions = Array.from({ length: CURVE_POINTS }, (_, at) => quantile(sorted, at / (CURVE_POINTS - 1)))
  return [...new Set(positions)]
}
