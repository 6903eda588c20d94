import type { Evaluations, Evaluation } from '#core/evaluate/evaluation'
import { matrixRow } from '#core/numeric/matrix'
import type { Model } from '#core/pipeline/model'
import { oneHotBlocks } from '#core/features/encode'
import { featureWidth } from '#core/features/preparation'
import { kktCases } from '#core/svm/svm'

/** Names the first way in which a model's parts contradict each other, or null if they agree. */
export function inconsistencyIn(model: Model, scores?: Evaluations): string | null {
  return (
    inPreparation(model) ??
    inVectors(model) ??
    inLevels(model) ??
    inMachines(model) ??
    inScores(scores?.holdout) ??
    inScores(scores?.crossValidation)
  )
}

/** The furthest day from 1970 that a date can name. */
const LAST_DAY = 1e8

function areDistinct(names: (string | null)[]): boolean {
  return new Set(names).size === names.length
}

function within(indexes: Int32Array | Uint8Array, size: number): boolean {
  return indexes.every((index) => index >= 0 && index < size)
}

function inPreparation({ preparation }: Model): string | null {
  let start = 0
  for (const feature of preparation.features) {
    if (feature.start !== start) return `the feature “${feature.name}” is out of place`
    if (
      feature.type === 'category' &&
      feature.shares.length !== feature.levels.length + Number(feature.pooled.length > 0)
    ) {
      return `the levels of “${feature.name}” do not match its columns`
    }
    if (feature.type === 'category' && !areDistinct([...feature.levels, ...feature.pooled]))
      return `“${feature.name}” lists a level twice`
    if (
      feature.type === 'date' &&
      [feature.median, ...feature.deciles].some((day) => Math.abs(day) > LAST_DAY)
    )
      return `“${feature.name}” holds an impossible date`
    start += featureWidth(feature)
  }
  if (!areDistinct(preparation.features.map(({ name }) => name))) return 'it lists a feature twice'
  return start === preparation.columns ? null : 'its features do not add up to its columns'
}

function inVectors({ svm: { vectors, vectorRows }, preparation, data }: Model): string | null {
  if (vectors.columns !== preparation.columns || vectors.values.length !== vectors.rows * vectors.columns) {
    return 'its support vectors have the wrong size'
  }
  if (JSON.stringify(vectors.oneHotBlocks) !== JSON.stringify(oneHotBlocks(preparation)))
    return 'its support vectors do not match its categories'
  if (!vectors.values.every(Number.isFinite)) return 'a support vector holds something other than numbers'
  const rowsExist =
    within(vectorRows, data.trainingRows.length) &&
    within(data.trainingRows, data.rowCount) &&
    within(data.holdoutRows, data.rowCount)
  return vectorRows.length === vectors.rows && rowsExist
    ? null
    : 'it refers to rows that its data did not have'
}

/** The kernels, and the SQL export, rely on a training row's having exactly one level of each category. */
function inLevels({ svm: { vectors } }: Model): string | null {
  for (let vector = 0; vector < vectors.rows; vector++) {
    for (const { start, width } of vectors.oneHotBlocks) {
      const set = matrixRow(vectors, vector)
        .subarray(start, start + width)
        .filter((value) => value !== 0)
      if (set.length !== 1 || set[0] !== 1) return 'a support vector does not have one level of each category'
    }
  }
  return null
}

function inScores(scores: Evaluation | null | undefined): string | null {
  if (!scores) return null
  const square = [scores.confusion, ...scores.confusion].every(
    ({ length }) => length === scores.classes.length
  )
  return square ? null : 'its confusion matrix does not match its classes'
}

function inMachines({ svm, fittedTarget, calibration }: Model): string | null {
  const classes = fittedTarget.task === 'classify' ? fittedTarget.classes.length : 0
  const expected = classes ? (classes * (classes - 1)) / 2 : 1
  if (svm.machines.length !== expected)
    return `it has ${svm.machines.length} machines where it needs ${expected}`
  if (
    fittedTarget.task === 'classify' &&
    (fittedTarget.counts.length !== classes || fittedTarget.weights.length !== classes)
  )
    return 'its classes are incomplete'
  if (fittedTarget.task === 'classify' && !areDistinct(fittedTarget.classes)) return 'it lists a class twice'
  if (calibration && (!classes || calibration.length !== expected))
    return 'its calibration does not match its machines'
  let [negative, positive] = [0, 1]
  for (const { pair, vectors, coefficients, cases, weights } of svm.machines) {
    if (String(pair) !== (classes ? `${negative},${positive}` : 'null'))
      return 'its machines are out of order'
    if (++positive === classes) positive = ++negative + 1
    if (
      coefficients.length !== vectors.length ||
      cases.length !== vectors.length ||
      !coefficients.every(Number.isFinite)
    ) {
      return 'a machine’s coefficients do not match its support vectors'
    }
    if (!within(vectors, svm.vectors.rows) || !within(cases, kktCases.length))
      return 'a machine refers to a support vector that is not there'
    if (weights?.length !== (svm.kernel.kind === 'linear' ? svm.vectors.columns : undefined))
      return 'a machine’s weights do not match its kernel'
  }
  return null
}
