// Removes training data from a model before it is exported. The library keeps the whole model.
import { typicalTexts } from '#core/explain/path-integral'
import type { Feature } from '#core/features/preparation'
import { takeMatrixRows } from '#core/numeric/matrix'
import { valuesAt } from '#core/numeric/arrays'
import { takeSparseRows, transposeSparse } from '#core/numeric/sparse'
import { quoted } from '#core/phrases'
import { modelFacts } from '#core/pipeline/facts'
import { isFinished, type Model } from '#core/pipeline/model'
import { dot, machineWeights } from '#core/svm/linear'
import type { Machine, SparseWeights, Svm } from '#core/svm/svm'
import { sumOfKeys } from '#core/table/row-keys'
import { allRows } from '#core/table/table'

/** Returns a model that makes the same predictions, but contains as little training data as possible. */
export function sharedModel(model: Model): Model {
  if (model.svm.withheld) return model
  const sorted = withSortedTerms(model)
  return model.svm.kernel.kind === 'linear' ? withoutRows(sorted) : sorted
}

/**
 * Sorts each vocabulary. In their original order of first appearance, the terms would reveal the first training texts.
 */
function withSortedTerms(model: Model): Model {
  const { preparation, svm } = model
  const { sparse } = svm.vectors
  if (!sparse) return model
  const columnOrder = new Int32Array(sparse.columns)
  let firstColumn = 0
  const features = preparation.features.map((feature): Feature => {
    if (feature.type !== 'text') return feature
    const vocabularies = feature.vocabularies.map(({ kind, terms, rows, positiveRows }) => {
      const order = allRows(terms.length).sort((a, b) => (terms[a] < terms[b] ? -1 : 1))
      for (let at = 0; at < order.length; at++) columnOrder[firstColumn + at] = firstColumn + order[at]
      firstColumn += terms.length
      return {
        kind,
        terms: Array.from(order, (index) => terms[index]),
        rows: order.map((index) => rows[index]),
        ...(positiveRows && { positiveRows: order.map((index) => positiveRows[index]) })
      }
    })
    return { ...feature, vocabularies }
  })
  // Reordering the rows of the transpose reorders the columns.
  const reordered = transposeSparse(takeSparseRows(transposeSparse(sparse), columnOrder))
  return {
    ...model,
    preparation: { ...preparation, features },
    svm: { ...svm, vectors: { ...svm.vectors, sparse: reordered } }
  }
}

/**
 * Drops a linear model's support vectors, since it needs only θ and θ₀. Their row numbers and coefficients are dropped
 * too, because a coefficient's sign reveals its row's class. So are the row hashes, which could confirm a guessed row.
 */
function withoutRows(model: Model): Model {
  const { svm, data } = model
  const { supportVectors, vectorsByCase } = modelFacts(model)
  const textProducts = typicalTexts(model).map(({ products }) => products)
  // An unfinished fit keeps its multipliers, so that it can be continued.
  const canContinue = !isFinished({ svm })
  const machines = svm.machines.map((machine): Machine => ({
    ...machine,
    vectors: new Int32Array(0),
    coefficients: new Float64Array(0),
    cases: new Uint8Array(0),
    ...(svm.vectors.sparse && { sparseWeights: sparseWeightsOf(svm, machine, textProducts) }),
    ...(canContinue && { multipliers: multipliersOf(svm, machine) })
  }))
  const withheld = {
    supportVectors,
    vectorsByCase,
    ...(data.rowKeys && { rowKeySum: sumOfKeys(data.rowKeys) })
  }
  return {
    ...model,
    svm: {
      ...svm,
      machines,
      withheld,
      vectors: takeMatrixRows(svm.vectors, []),
      vectorRows: new Int32Array(0)
    },
    data: { ...data, ...(data.rowKeys && { rowKeys: new Int32Array(0) }) },
    warnings: warningsWithoutCells(model)
  }
}

/** The warning about extreme values quotes them, so it is reworded without them. */
function warningsWithoutCells({ warnings, fittedTarget }: Model): Model['warnings'] {
  const message = `${quoted(fittedTarget.name)} has a few extreme values, which distort the fit and its scores.`
  return warnings.map((warning) => (warning.code === 'extreme-target' ? { ...warning, message } : warning))
}

function nonZeroIndexes(values: Float64Array): Int32Array {
  const indexes: number[] = []
  for (let index = 0; index < values.length; index++) if (values[index] !== 0) indexes.push(index)
  return new Int32Array(indexes)
}

/** `textProducts` has, for each text feature, every vector's dot product with the typical text. */
function sparseWeightsOf(svm: Svm, machine: Machine, textProducts: Float64Array[]): SparseWeights {
  const weights = machineWeights(svm, machine)
  const indexes = nonZeroIndexes(weights)
  return {
    indexes,
    values: valuesAt(weights, indexes),
    typicalTextScores: textProducts.map((products) =>
      dot(valuesAt(products, machine.vectors), machine.coefficients)
    )
  }
}

/**
 * Returns each support vector's λ by training row. In classification the sign is dropped, since it would reveal the
 * class.
 */
function multipliersOf(
  { vectorRows }: Svm,
  { pair, vectors, coefficients }: Machine
): Machine['multipliers'] {
  return {
    rows: vectors.map((vector) => vectorRows[vector]),
    values: pair ? coefficients.map(Math.abs) : coefficients
  }
}
