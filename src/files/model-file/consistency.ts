// A schema checks each field of a model file by itself. This checks that the fields agree with each other, so that no
// later code meets an index out of range. Each check returns a phrase that names the fault, or null if there is none.
import type { Evaluation, Evaluations } from '#core/evaluate/evaluation'
import { oneHotBlocks } from '#core/features/encode'
import { type Feature, featureColumns, featureWidth, sourceColumns } from '#core/features/preparation'
import { levelNames, type SourceColumn } from '#core/features/source-column'
import { termCount, textsAmong } from '#core/features/text-feature'
import { compileFormulas, NamedFormulaError } from '#core/formulas/compile'
import { matrixRow, widthOf } from '#core/numeric/matrix'
import type { SparseColumns } from '#core/numeric/sparse'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { isRadial } from '#core/svm/kernel'
import { radialTermNames } from '#core/svm/learnt-kernel'
import { kktCases, type Machine, type Svm } from '#core/svm/svm'
import { byTask, isRegression } from '#core/tasks/by-task'
import { classPairs, type FittedClasses, MAX_LOGARITHM } from '#core/tasks/fitted-target'

type Fault = string | null

/** Names the first way in which a model's parts contradict each other. Each check relies on those before it. */
export function findInconsistency(model: Model, evaluations?: Evaluations): Fault {
  return (
    checkPreparation(model) ??
    checkFormulas(model) ??
    checkVectors(model) ??
    checkSparseColumns(model) ??
    checkOneHotColumns(model) ??
    checkLearntKernel(model.svm) ??
    checkTask(model) ??
    firstFault(model.svm.machines, (machine) => checkMachine(machine, model.svm)) ??
    checkWithheldVectors(model) ??
    checkPredictionInterval(model) ??
    checkEvaluation(evaluations?.holdout) ??
    checkEvaluation(evaluations?.crossValidation)
  )
}

/** A JavaScript date can be at most this many days from 1970. */
const MAX_DAYS = 1e8

function firstFault<Item>(items: Item[], check: (item: Item) => Fault): Fault {
  for (const item of items) {
    const fault = check(item)
    if (fault) return fault
  }
  return null
}

function areDistinct(names: (string | null)[]): boolean {
  return new Set(names).size === names.length
}

function areBelow(indexes: Int32Array | Uint8Array, size: number): boolean {
  return indexes.every((index) => index >= 0 && index < size)
}

function isAscending(values: number[] | Int32Array): boolean {
  for (let at = 1; at < values.length; at++) if (!(values[at] > values[at - 1])) return false
  return true
}

/** True if these can be the entries of a sparse vector of this size. */
function areSparseEntries(indexes: Int32Array, values: Float64Array | Float32Array, size: number): boolean {
  return indexes.length === values.length && areBelow(indexes, size) && values.every(Number.isFinite)
}

function checkSource(source: SourceColumn): Fault {
  switch (source.type) {
    case 'text': {
      const isSound = source.vocabularies.every(
        ({ terms, rows, positiveRows = rows }) =>
          terms.length === rows.length &&
          positiveRows.length === rows.length &&
          positiveRows.every((count, term) => count <= rows[term]) &&
          areBelow(rows, source.trainingRows + 1) &&
          areDistinct(terms)
      )
      return isSound ? null : `the words of “${source.name}” do not match their counts`
    }
    case 'category':
      if (source.shares.length !== levelNames(source).length)
        return `the levels of “${source.name}” do not match its columns`
      return areDistinct([...source.levels, ...source.pooled]) ? null : `“${source.name}” lists a level twice`
    case 'date': {
      const isImpossible = [source.median, ...source.deciles].some((day) => Math.abs(day) > MAX_DAYS)
      return isImpossible ? `“${source.name}” holds an impossible date` : null
    }
    case 'number':
      return null
  }
}

function checkTransforms(feature: Feature): Fault {
  const levelCount = feature.type === 'category' ? feature.levels.length + feature.pooled.length : 0
  const isSound = (feature.transforms ?? []).every((transform) => {
    if (transform.kind === 'rank')
      return isAscending(transform.knots) && transform.ranks.length === transform.knots.length
    if (transform.kind === 'ramps') return isAscending(transform.knots)
    if (transform.kind === 'means')
      return transform.responses.every(({ means }) => means.length === levelCount)
    return true
  })
  return isSound ? null : `a transform of “${feature.name}” is incomplete`
}

function checkPreparation({ preparation }: Model): Fault {
  const { features, inputs = [] } = preparation
  const fault =
    firstFault([...featureColumns(preparation), ...inputs], checkSource) ??
    firstFault(features, checkTransforms)
  if (fault) return fault
  let start = 0
  for (const feature of features) {
    const { scales, ...unscaled } = feature
    if (scales && scales.length !== featureWidth(unscaled))
      return `the scales of “${feature.name}” do not match its columns`
    if (feature.start !== start) return `the feature “${feature.name}” is out of place`
    start += featureWidth(feature)
  }
  if (!areDistinct(features.map(({ name }) => name))) return 'it lists a feature twice'
  return start === preparation.columns ? null : 'its features do not add up to its columns'
}

function checkFormulas({ preparation }: Model): Fault {
  const { formulas = [], features } = preparation
  const sources = sourceColumns(preparation)
  if (!areDistinct([...sources, ...formulas].map(({ name }) => name))) return 'it lists a column twice'
  try {
    const compiledByName = compileFormulas(formulas, sources)
    return firstFault(features, ({ name, type }) => {
      const term = compiledByName.get(name)?.term
      if (!term) return null
      const termType = type === 'category' ? 'text' : type
      return term.type === termType ? null : `the formula for “${name}” does not match its feature`
    })
  } catch (error) {
    if (error instanceof NamedFormulaError) return `the formula for “${error.formula.name}” cannot be read`
    throw error
  }
}

function checkVectors({ svm, preparation, data }: Model): Fault {
  const { vectors, vectorRows } = svm
  if (vectors.columns !== preparation.columns || vectors.values.length !== vectors.rows * vectors.columns)
    return 'its support vectors have the wrong size'
  if (JSON.stringify(vectors.oneHotBlocks) !== JSON.stringify(oneHotBlocks(preparation)))
    return 'its support vectors do not match its categories'
  if (!vectors.values.every(Number.isFinite)) return 'a support vector holds something other than numbers'
  const rowsExist =
    vectorRows.length === vectors.rows &&
    areBelow(vectorRows, data.trainingRows.length) &&
    areBelow(data.trainingRows, data.rowCount) &&
    areBelow(data.holdoutRows, data.rowCount)
  return rowsExist ? null : 'it refers to rows that its data did not have'
}

/** The vectors have sparse columns exactly if some feature is text, and then one for each term. */
function checkSparseColumns({ svm, preparation }: Model): Fault {
  const { sparse, rows } = svm.vectors
  const termCounts = textsAmong(preparation.features).map(({ feature }) => termCount(feature))
  const hasText = termCounts.length > 0
  const isSound = sparse
    ? hasText && sparse.columns === sumOf(termCounts) && isWellFormed(sparse, rows)
    : !hasText
  return isSound ? null : 'its support vectors do not match its words'
}

/** True if the rows' ranges cover all the entries in order, and each row's column indexes ascend. */
function isWellFormed({ columns, starts, indexes, values }: SparseColumns, rows: number): boolean {
  if (starts.length !== rows + 1 || starts[0] !== 0 || starts[rows] !== indexes.length) return false
  if (!areSparseEntries(indexes, values, columns)) return false
  for (let row = 0; row < rows; row++) {
    if (starts[row + 1] < starts[row] || !isAscending(indexes.subarray(starts[row], starts[row + 1])))
      return false
  }
  return true
}

/** The kernels and the SQL export assume that a training row has exactly one level of each category. */
function checkOneHotColumns({ svm }: Model): Fault {
  const { vectors } = svm
  for (let vector = 0; vector < vectors.rows; vector++) {
    const cells = matrixRow(vectors, vector)
    for (const { start, width } of vectors.oneHotBlocks) {
      const nonZero = cells.subarray(start, start + width).filter((value) => value !== 0)
      if (nonZero.length !== 1 || nonZero[0] !== 1)
        return 'a support vector does not have one level of each category'
    }
  }
  return null
}

const CALIBRATION_FAULT = 'its calibration does not match its machines'
const LABEL_WEIGHTS_FAULT = 'its label weights do not match its classes'
const MACHINE_ORDER_FAULT = 'its machines are out of order'

/** Checks that the machines and the decision rule match the model's task. */
function checkTask(model: Model): Fault {
  return byTask(model.fittedTarget, {
    classify: (fitted) => checkClassifier(model, fitted),
    regress: () => checkSingleMachine(model),
    outliers: () => checkSingleMachine(model) ?? checkOneClassMachine(model.svm)
  })
}

function checkMachineCount({ machines }: Svm, expected: number): Fault {
  return machines.length === expected ? null : `it has ${machines.length} machines where it needs ${expected}`
}

function checkClassifier(
  { svm, calibration, labelWeights }: Model,
  { classes, counts, weights }: FittedClasses
): Fault {
  const classCount = classes.length
  // The count comes first, since a damaged list of classes could have too many pairs to list.
  const countFault = checkMachineCount(svm, (classCount * (classCount - 1)) / 2)
  if (countFault) return countFault
  if (counts.length !== classCount || weights.length !== classCount) return 'its classes are incomplete'
  if (!areDistinct(classes)) return 'it lists a class twice'
  if (calibration && calibration.length !== svm.machines.length) return CALIBRATION_FAULT
  if (labelWeights && (!calibration || labelWeights.length !== classCount)) return LABEL_WEIGHTS_FAULT
  const pairs = classPairs(classCount)
  return svm.machines.every(({ pair }, machine) => pair?.join() === pairs[machine].join())
    ? null
    : MACHINE_ORDER_FAULT
}

/** A model without classes has one machine, and nothing that belongs to classes. */
function checkSingleMachine({ svm, calibration, labelWeights }: Model): Fault {
  const countFault = checkMachineCount(svm, 1)
  if (countFault) return countFault
  if (calibration) return CALIBRATION_FAULT
  if (labelWeights) return LABEL_WEIGHTS_FAULT
  return svm.machines[0].pair ? MACHINE_ORDER_FAULT : null
}

function checkLearntKernel({ kernel, vectors }: Svm): Fault {
  if (kernel.kind !== 'learnt') return null
  const lists = [
    ...radialTermNames.map((term) => kernel[term].weights),
    kernel.linear,
    kernel.curves,
    kernel.centre
  ]
  const isEqualInBlocks = (list: number[]): boolean =>
    vectors.oneHotBlocks.every(({ start, width }) => new Set(list.slice(start, start + width)).size <= 1)
  const isSound =
    !vectors.sparse &&
    lists.every((list) => list.length === vectors.columns && isEqualInBlocks(list)) &&
    vectors.oneHotBlocks.every(({ start }) => kernel.centre[start] === 0)
  return isSound ? null : 'its kernel’s weights do not match its columns'
}

function checkOneClassMachine({ kernel, machines }: Svm): Fault {
  const isSound = isRadial(kernel.kind) && machines[0].coefficients.every((value) => value < 0)
  return isSound ? null : 'its machine is not that of one class'
}

function checkMachine({ vectors, coefficients, cases, weights }: Machine, svm: Svm): Fault {
  if (
    coefficients.length !== vectors.length ||
    cases.length !== vectors.length ||
    !coefficients.every(Number.isFinite)
  )
    return 'a machine’s coefficients do not match its support vectors'
  if (!areBelow(vectors, svm.vectors.rows) || !areBelow(cases, kktCases.length))
    return 'a machine refers to a support vector that is not there'
  const needsWeights = svm.kernel.kind === 'linear' && !svm.vectors.sparse
  const hasSoundWeights = needsWeights ? weights?.length === svm.vectors.columns : !weights
  return hasSoundWeights ? null : 'a machine’s weights do not match its kernel'
}

/** Checks the fields that a shared linear model stores instead of its support vectors. */
function checkWithheldVectors({ svm, preparation, data }: Model): Fault {
  const { withheld, vectors, kernel, machines } = svm
  if (withheld && (kernel.kind !== 'linear' || vectors.rows > 0))
    return 'it says that it has no support vectors, but it needs or has some'
  const textCount = textsAmong(preparation.features).length
  const needsSparseWeights = withheld !== undefined && textCount > 0
  return firstFault(machines, ({ sparseWeights, multipliers }) => {
    const hasSoundWeights = sparseWeights
      ? needsSparseWeights &&
        sparseWeights.typicalTextScores.length === textCount &&
        areSparseEntries(sparseWeights.indexes, sparseWeights.values, widthOf(vectors))
      : !needsSparseWeights
    if (!hasSoundWeights) return 'a machine’s weights do not match its words'
    if (!multipliers) return null
    const hasSoundMultipliers =
      withheld && areSparseEntries(multipliers.rows, multipliers.values, data.trainingRows.length)
    return hasSoundMultipliers ? null : 'a machine’s multipliers do not match its training rows'
  })
}

function checkPredictionInterval({ range, fittedTarget, preparation }: Model): Fault {
  if (!range) return null
  const rampsAreSound = range.ramps.every(
    ({ column, from, to }) => from < to && (column === null || column < preparation.columns)
  )
  // The error size is the exponential of the ramps' sum, and must not overflow.
  const sizeIsFinite = sumOf(range.ramps.map(({ weight }) => Math.abs(weight))) < MAX_LOGARITHM
  return isRegression(fittedTarget) && rampsAreSound && sizeIsFinite
    ? null
    : 'its prediction intervals do not match its columns'
}

function checkEvaluation(evaluation: Evaluation | null | undefined): Fault {
  if (!evaluation) return null
  const { confusion, classes } = evaluation
  const isSquare =
    confusion.length === classes.length && confusion.every((row) => row.length === classes.length)
  return isSquare ? null : 'its confusion matrix does not match its classes'
}
