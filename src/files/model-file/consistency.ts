import type { Evaluation, Evaluations } from '#core/evaluate/evaluation'
import { oneHotBlocks } from '#core/features/encode'
import { type Feature, featureColumns, featureWidth, sourceColumns } from '#core/features/preparation'
import { levelNames, type SourceColumn } from '#core/features/source-column'
import { termCount, textsAmong } from '#core/features/text-feature'
import { compileFormulas, NamedFormulaError } from '#core/formulas/compile'
import { matrixRow, widthOf } from '#core/numeric/matrix'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { isRadial } from '#core/svm/kernel'
import { kktCases } from '#core/svm/svm'
import { byTask, findsOutliers, hasClasses, isRegression } from '#core/tasks/by-task'
import { classPairs, LARGEST_LOGARITHM } from '#core/tasks/fitted-target'

/** Names the first way in which a model's parts contradict each other, or null if they agree. */
export function inconsistencyIn(model: Model, evaluations?: Evaluations): string | null {
  return (
    inPreparation(model) ??
    inFormulas(model) ??
    inVectors(model) ??
    inSparseColumns(model) ??
    inLevels(model) ??
    inMachines(model) ??
    inWithheld(model) ??
    inRange(model) ??
    inEvaluation(evaluations?.holdout) ??
    inEvaluation(evaluations?.crossValidation)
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

function inSource(source: SourceColumn): string | null {
  if (source.type === 'text') {
    const sound = source.vocabularies.every(
      ({ terms, rows }) =>
        terms.length === rows.length && within(rows, source.trainingRows + 1) && areDistinct(terms)
    )
    return sound ? null : `the words of “${source.name}” do not match their counts`
  }
  if (source.type === 'category') {
    if (source.shares.length !== levelNames(source).length)
      return `the levels of “${source.name}” do not match its columns`
    return areDistinct([...source.levels, ...source.pooled]) ? null : `“${source.name}” lists a level twice`
  }
  const impossible = [source.median, ...source.deciles].some((day) => Math.abs(day) > LAST_DAY)
  return source.type === 'date' && impossible ? `“${source.name}” holds an impossible date` : null
}

function inTransforms(feature: Feature): string | null {
  const ascends = (knots: number[]): boolean => knots.every((knot, at) => at === 0 || knot > knots[at - 1])
  const levels = feature.type === 'category' ? feature.levels.length + feature.pooled.length : 0
  const sound = (feature.transforms ?? []).every((transform) => {
    if (transform.kind === 'rank')
      return ascends(transform.knots) && transform.ranks.length === transform.knots.length
    if (transform.kind === 'means') return transform.responses.every(({ means }) => means.length === levels)
    return transform.kind !== 'ramps' || ascends(transform.knots)
  })
  return sound ? null : `a transform of “${feature.name}” is incomplete`
}

const hasScaleForEach = ({ scales, ...unscaled }: Feature): boolean =>
  scales?.length === featureWidth(unscaled)

function inPreparation({ preparation }: Model): string | null {
  const flaw =
    [...featureColumns(preparation), ...(preparation.inputs ?? [])].map(inSource).find(Boolean) ??
    preparation.features.map(inTransforms).find(Boolean)
  if (flaw) return flaw
  let start = 0
  for (const feature of preparation.features) {
    if (feature.scales && !hasScaleForEach(feature))
      return `the scales of “${feature.name}” do not match its columns`
    if (feature.start !== start) return `the feature “${feature.name}” is out of place`
    start += featureWidth(feature)
  }
  if (!areDistinct(preparation.features.map(({ name }) => name))) return 'it lists a feature twice'
  return start === preparation.columns ? null : 'its features do not add up to its columns'
}

function inFormulas({ preparation }: Model): string | null {
  const { formulas = [], features } = preparation
  const sources = sourceColumns(preparation)
  if (!areDistinct([...sources, ...formulas].map(({ name }) => name))) return 'it lists a column twice'
  try {
    const compiled = compileFormulas(formulas, sources)
    const mistyped = features.find(({ name, type }) => {
      const own = compiled.get(name)?.term.type
      return own && (own === 'text' ? 'category' : own) !== type
    })
    return mistyped ? `the formula for “${mistyped.name}” does not match its feature` : null
  } catch (error) {
    if (error instanceof NamedFormulaError) return `the formula for “${error.formula.name}” cannot be read`
    throw error
  }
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

function inSparseColumns({ svm: { vectors }, preparation }: Model): string | null {
  const { sparse, rows } = vectors
  const texts = textsAmong(preparation.features)
  const flaw = 'its support vectors do not match its words'
  if (!sparse || texts.length === 0) return sparse || texts.length > 0 ? flaw : null
  const { columns, starts, indexes, values } = sparse
  const sized =
    starts.length === rows + 1 &&
    starts[0] === 0 &&
    starts[rows] === indexes.length &&
    values.length === indexes.length
  if (!sized || columns !== texts.reduce((sum, { feature }) => sum + termCount(feature), 0)) return flaw
  if (!within(indexes, columns) || !values.every(Number.isFinite)) return flaw
  if (starts.some((start, row) => start < starts[row - 1])) return flaw
  for (let row = 0; row < rows; row++)
    for (let at = starts[row] + 1; at < starts[row + 1]; at++) if (indexes[at] <= indexes[at - 1]) return flaw
  return null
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

function inRange({ range, fittedTarget, preparation }: Model): string | null {
  if (!range) return null
  const sound =
    range.ramps.every(
      ({ column, from, to }) => from < to && (column === null || column < preparation.columns)
    ) && sumOf(range.ramps.map(({ weight }) => Math.abs(weight))) < LARGEST_LOGARITHM
  return sound && isRegression(fittedTarget) ? null : 'its ranges do not match its columns'
}

function inEvaluation(evaluation: Evaluation | null | undefined): string | null {
  if (!evaluation) return null
  const square = [evaluation.confusion, ...evaluation.confusion].every(
    ({ length }) => length === evaluation.classes.length
  )
  return square ? null : 'its confusion matrix does not match its classes'
}

function inMachines({ svm, fittedTarget, calibration, labelWeights }: Model): string | null {
  const classes = hasClasses(fittedTarget) ? fittedTarget.classes.length : 0
  const expected = byTask(fittedTarget, {
    classify: () => (classes * (classes - 1)) / 2,
    regress: () => 1,
    outliers: () => 1
  })
  if (svm.machines.length !== expected)
    return `it has ${svm.machines.length} machines where it needs ${expected}`
  if (hasClasses(fittedTarget)) {
    if (fittedTarget.counts.length !== classes || fittedTarget.weights.length !== classes)
      return 'its classes are incomplete'
    if (!areDistinct(fittedTarget.classes)) return 'it lists a class twice'
  }
  if (calibration && (!hasClasses(fittedTarget) || calibration.length !== expected))
    return 'its calibration does not match its machines'
  if (labelWeights && (!calibration || labelWeights.length !== classes))
    return 'its label weights do not match its classes'
  if (
    findsOutliers(fittedTarget) &&
    !(isRadial(svm.kernel.kind) && svm.machines[0].coefficients.every((value) => value < 0))
  )
    return 'its machine is not that of one class'
  const pairs = classPairs(classes)
  for (const [machine, { pair, vectors, coefficients, cases, weights }] of svm.machines.entries()) {
    if (String(pair) !== String(pairs[machine] ?? null)) return 'its machines are out of order'
    const sized = coefficients.length === vectors.length && cases.length === vectors.length
    if (!sized || !coefficients.every(Number.isFinite))
      return 'a machine’s coefficients do not match its support vectors'
    if (!within(vectors, svm.vectors.rows) || !within(cases, kktCases.length))
      return 'a machine refers to a support vector that is not there'
    if (
      weights?.length !==
      (svm.kernel.kind === 'linear' && !svm.vectors.sparse ? svm.vectors.columns : undefined)
    )
      return 'a machine’s weights do not match its kernel'
  }
  return null
}

function inWithheld({ svm, preparation, data }: Model): string | null {
  const { withheld, vectors, kernel, machines } = svm
  if (withheld && (kernel.kind !== 'linear' || vectors.rows > 0))
    return 'it says that it has no support vectors, but it needs or has some'
  const textCount = textsAmong(preparation.features).length
  for (const { sparseWeights, multipliers } of machines) {
    const needsSparseWeights = withheld !== undefined && textCount > 0
    const hasSoundWeights = sparseWeights
      ? needsSparseWeights &&
        sparseWeights.typicalTextScores.length === textCount &&
        areEntries(sparseWeights.indexes, sparseWeights.values, widthOf(vectors))
      : !needsSparseWeights
    if (!hasSoundWeights) return 'a machine’s weights do not match its words'
    if (
      multipliers &&
      !(withheld && areEntries(multipliers.rows, multipliers.values, data.trainingRows.length))
    )
      return 'a machine’s multipliers do not match its training rows'
  }
  return null
}

/** Whether these are the entries of a sparse vector of the given size. */
function areEntries(indexes: Int32Array, values: Float64Array, size: number): boolean {
  return indexes.length === values.length && within(indexes, size) && values.every(Number.isFinite)
}
